// A Vulkan driver that passes Mesa's software one off as an NVIDIA card, and fails on request.
//
// Each copy of the library is one card, whose number is the last digit of the file's name.
// The environment sets its faults:
//
//   STAND_IN_MODELS=1         Each card has a name of its own.
//   STAND_IN_FREE=BYTES       The budget that it reports.
//   STAND_IN_ROOM=BYTES       Textures beyond this total are refused.
//   STAND_IN_COMPILER=HOW     `refuse`, `crash` or `garble` the kernels that shuffle, or `garble-all`.
//   STAND_IN_SKIP=N           Dispatch N of the first device does nothing.
//   STAND_IN_KILL=N           Nor does the rest of its pass, as when Metal's watchdog strikes.
//   STAND_IN_DROP_UPLOAD=N    The same for a batch of uploads.
//   STAND_IN_LOSE=CALL:N      The first device is lost at its Nth `submit` or `wait`.

#include <dlfcn.h>
#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace {

constexpr uint32_t NVIDIA = 0x10de;
constexpr VkDeviceSize HEAP_BYTES = 1ull << 31;
const char *const ADDED_EXTENSIONS[] = {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME};

std::recursive_mutex mutex;
#define LOCK std::lock_guard<std::recursive_mutex> guard(mutex)

std::map<std::string, PFN_vkVoidFunction> real_functions;
#define REAL(name) reinterpret_cast<PFN_vk##name>(real_function("vk" #name))

PFN_vkVoidFunction real_function(const char *name) {
  LOCK;
  return real_functions.at(name);
}

std::string setting(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

uint64_t number(const char *name, uint64_t otherwise) {
  return getenv(name) ? strtoull(getenv(name), nullptr, 10) : otherwise;
}

void *lavapipe(const char *symbol) {
  static void *library = dlopen("libvulkan_lvp.so", RTLD_NOW);
  return dlsym(library, symbol);
}

int card_number() {
  Dl_info info;
  dladdr(&mutex, &info);
  return strrchr(info.dli_fname, '.')[-1] - '0';
}

template <class T> T *find_in_chain(void *chain, VkStructureType type) {
  auto *link = static_cast<VkBaseOutStructure *>(chain);
  while (link && link->sType != type) link = link->pNext;
  return reinterpret_cast<T *>(link);
}

// ---- What the card says of itself ----

void disguise(VkPhysicalDeviceProperties *properties) {
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  properties->vendorID = NVIDIA;
  std::string model = std::to_string(4090 + number("STAND_IN_MODELS", 0) * card_number());
  strcpy(properties->deviceName, ("Stand-in " + model).c_str());
}

void GetPhysicalDeviceProperties(VkPhysicalDevice card, VkPhysicalDeviceProperties *properties) {
  REAL(GetPhysicalDeviceProperties)(card, properties);
  disguise(properties);
}

void GetPhysicalDeviceProperties2(VkPhysicalDevice card, VkPhysicalDeviceProperties2 *properties) {
  REAL(GetPhysicalDeviceProperties2)(card, properties);
  disguise(&properties->properties);
  if (auto *id = find_in_chain<VkPhysicalDeviceIDProperties>(
          properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES)) {
    memset(id->deviceUUID, 0xa0 + card_number(), VK_UUID_SIZE);
  }
  if (auto *bus = find_in_chain<VkPhysicalDevicePCIBusInfoPropertiesEXT>(
          properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT)) {
    bus->pciBus = 0x10 + card_number();
  }
}

void GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice card, VkPhysicalDeviceMemoryProperties2 *properties) {
  REAL(GetPhysicalDeviceMemoryProperties2)(card, properties);
  properties->memoryProperties.memoryHeaps[0].size = HEAP_BYTES;
  if (auto *budget = find_in_chain<VkPhysicalDeviceMemoryBudgetPropertiesEXT>(
          properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)) {
    budget->heapBudget[0] = number("STAND_IN_FREE", HEAP_BYTES);
    budget->heapUsage[0] = 0;
  }
}

VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice card, const char *layer, uint32_t *count,
                                            VkExtensionProperties *listed) {
  uint32_t own = 0;
  REAL(EnumerateDeviceExtensionProperties)(card, layer, &own, nullptr);
  std::vector<VkExtensionProperties> all(own);
  REAL(EnumerateDeviceExtensionProperties)(card, layer, &own, all.data());
  for (const char *name : ADDED_EXTENSIONS) {
    all.push_back({"", 1});
    strcpy(all.back().extensionName, name);
  }
  *count = listed ? std::min<size_t>(*count, all.size()) : all.size();
  if (listed) std::copy_n(all.begin(), *count, listed);
  return VK_SUCCESS;
}

// ---- Devices. Boards lie on the first, and kernels are tried on later ones. ----

VkDevice first_device;

// The loader keeps one table for a device and all of its queues and command buffers.
bool is_of_first_device(void *handle) {
  return *static_cast<void **>(handle) == *reinterpret_cast<void **>(first_device);
}

VkResult CreateDevice(VkPhysicalDevice card, const VkDeviceCreateInfo *asked, const VkAllocationCallbacks *allocator,
                      VkDevice *device) {
  std::vector<const char *> names;
  for (uint32_t i = 0; i < asked->enabledExtensionCount; i++) {
    std::string name = asked->ppEnabledExtensionNames[i];
    if (name != ADDED_EXTENSIONS[0] && name != ADDED_EXTENSIONS[1]) names.push_back(asked->ppEnabledExtensionNames[i]);
  }
  VkDeviceCreateInfo info = *asked;
  info.enabledExtensionCount = names.size();
  info.ppEnabledExtensionNames = names.data();
  VkResult result = REAL(CreateDevice)(card, &info, allocator, device);
  LOCK;
  if (!first_device) first_device = *device;
  return result;
}

// ---- Memory ----

std::map<VkImage, uint64_t> texture_bytes;

VkResult CreateImage(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                     VkImage *image) {
  LOCK;
  const uint64_t bytes = 16ull * info->extent.width * info->extent.height;
  uint64_t total = bytes;
  for (auto [_, other] : texture_bytes) total += other;
  if (total > number("STAND_IN_ROOM", HEAP_BYTES)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkResult result = REAL(CreateImage)(device, info, allocator, image);
  texture_bytes[*image] = bytes;
  return result;
}

void DestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *allocator) {
  LOCK;
  texture_bytes.erase(image);
  REAL(DestroyImage)(device, image, allocator);
}

// ---- The compiler ----

std::set<VkShaderModule> with_subgroups;

VkResult CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *asked,
                            const VkAllocationCallbacks *allocator, VkShaderModule *module) {
  constexpr uint32_t HEADER_WORDS = 5, OP_OR = 197, OP_XOR = 198, OP_SHUFFLE_UP = 347;
  std::vector<uint32_t> code(asked->pCode, asked->pCode + asked->codeSize / 4);
  std::vector<size_t> xors;
  bool has_subgroups = false;
  for (size_t at = HEADER_WORDS; at < code.size(); at += code[at] >> 16) {
    has_subgroups |= (code[at] & 0xffff) == OP_SHUFFLE_UP;
    if ((code[at] & 0xffff) == OP_XOR) xors.push_back(at);
  }
  const std::string fault = setting("STAND_IN_COMPILER");
  if (fault == "garble-all" || (fault == "garble" && has_subgroups)) {
    for (size_t at : xors) code[at] += OP_OR - OP_XOR;
  }
  VkShaderModuleCreateInfo info = *asked;
  info.pCode = code.data();
  VkResult result = REAL(CreateShaderModule)(device, &info, allocator, module);
  LOCK;
  with_subgroups.erase(*module);
  if (has_subgroups) with_subgroups.insert(*module);
  return result;
}

VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                VkPipeline *pipelines) {
  LOCK;
  if (with_subgroups.count(infos->stage.module)) {
    if (setting("STAND_IN_COMPILER") == "crash") _Exit(99);
    if (setting("STAND_IN_COMPILER") == "refuse") return VK_ERROR_UNKNOWN;
  }
  return REAL(CreateComputePipelines)(device, cache, count, infos, allocator, pipelines);
}

// ---- Work that does not run. wgpu gives each pass, and each batch of uploads, a command buffer. ----

std::set<VkCommandBuffer> killed;

VkResult EndCommandBuffer(VkCommandBuffer commands) {
  LOCK;
  killed.erase(commands);
  return REAL(EndCommandBuffer)(commands);
}

void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  LOCK;
  static uint64_t count;
  if (is_of_first_device(commands)) {
    if (++count == number("STAND_IN_SKIP", 0)) return;
    if (count == number("STAND_IN_KILL", 0)) killed.insert(commands);
  }
  if (!killed.count(commands)) REAL(CmdDispatch)(commands, x, y, z);
}

void CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t regions, const VkBufferCopy *copies) {
  LOCK;
  static uint64_t count;
  if (is_of_first_device(commands) && ++count == number("STAND_IN_DROP_UPLOAD", 0)) killed.insert(commands);
  if (!killed.count(commands)) REAL(CmdCopyBuffer)(commands, from, to, regions, copies);
}

// ---- Loss ----

bool is_lost_at(const std::string &call, void *handle) {
  LOCK;
  static std::map<std::string, uint64_t> counts;
  static bool is_lost;
  if (!is_of_first_device(handle)) return false;
  is_lost |= setting("STAND_IN_LOSE") == call + ":" + std::to_string(++counts[call]);
  return is_lost;
}

VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submissions, VkFence fence) {
  return is_lost_at("submit", queue) ? VK_ERROR_DEVICE_LOST : REAL(QueueSubmit)(queue, count, submissions, fence);
}

// The software driver is left to finish, since its memory is about to be freed.
VkResult QueueWaitIdle(VkQueue queue) {
  VkResult result = REAL(QueueWaitIdle)(queue);
  return is_lost_at("idle", queue) ? VK_ERROR_DEVICE_LOST : result;
}

VkResult WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
  return is_lost_at("wait", device) ? VK_ERROR_DEVICE_LOST : REAL(WaitSemaphores)(device, info, timeout);
}

VkResult GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
  return is_lost_at("ask", device) ? VK_ERROR_DEVICE_LOST : REAL(GetSemaphoreCounterValue)(device, semaphore, value);
}

// ---- Putting these in the way ----

PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);

PFN_vkVoidFunction intercept(std::string name, PFN_vkVoidFunction real) {
#define OWN(name) {"vk" #name, reinterpret_cast<PFN_vkVoidFunction>(name)}
  static const std::map<std::string, PFN_vkVoidFunction> own = {
      OWN(GetPhysicalDeviceProperties), OWN(GetPhysicalDeviceProperties2), OWN(GetPhysicalDeviceMemoryProperties2),
      OWN(EnumerateDeviceExtensionProperties), OWN(CreateDevice), OWN(CreateImage), OWN(DestroyImage),
      OWN(CreateShaderModule), OWN(CreateComputePipelines), OWN(EndCommandBuffer), OWN(CmdDispatch),
      OWN(CmdCopyBuffer), OWN(QueueSubmit), OWN(QueueWaitIdle), OWN(WaitSemaphores), OWN(GetSemaphoreCounterValue),
      OWN(GetDeviceProcAddr)};
  if (name.size() > 3 && name.substr(name.size() - 3) == "KHR") name.resize(name.size() - 3);
  if (!real || !own.count(name)) return real;
  LOCK;
  real_functions[name] = real;
  return own.at(name);
}

PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
  return intercept(name, REAL(GetDeviceProcAddr)(device, name));
}

}  // namespace

extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  return reinterpret_cast<VkResult (*)(uint32_t *)>(lavapipe(__func__))(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
  return intercept(name, reinterpret_cast<PFN_vkGetInstanceProcAddr>(lavapipe(__func__))(instance, name));
}
