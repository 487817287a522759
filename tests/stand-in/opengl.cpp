// An OpenGL driver that passes Mesa's on, and fails on request. The environment sets its faults:
//
//   STAND_IN_LARGEST_TEXTURE=BYTES   Larger textures get no memory.
//   STAND_IN_LARGEST_BUFFER=BYTES    Nor do larger buffers, apart from those that the host maps.
//   STAND_IN_TIMEOUTS=N              Work seems unfinished until it has been waited for N times.

#include <dlfcn.h>
#include <glvnd/libeglabi.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

constexpr unsigned MAP_READ_OR_WRITE = 0x3, SYNC_STATUS = 0x9114, UNSIGNALED = 0x9118, TIMEOUT_EXPIRED = 0x911b;

void *(*real_address_of)(const char *);
#define REAL(name) reinterpret_cast<decltype(&name)>(real_address_of("gl" #name))

uint64_t number(const char *name, uint64_t otherwise) {
  return getenv(name) ? strtoull(getenv(name), nullptr, 10) : otherwise;
}

void TexStorage2D(unsigned target, int levels, unsigned format, int width, int height) {
  if (16ull * width * height <= number("STAND_IN_LARGEST_TEXTURE", -1)) {
    REAL(TexStorage2D)(target, levels, format, width, height);
  }
}

void BufferStorage(unsigned target, size_t bytes, const void *data, unsigned flags) {
  if ((flags & MAP_READ_OR_WRITE) || bytes <= number("STAND_IN_LARGEST_BUFFER", -1)) {
    REAL(BufferStorage)(target, bytes, data, flags);
  }
}

// The waits so far, which begin again after each that succeeds.
uint64_t waits;

unsigned ClientWaitSync(void *fence, unsigned flags, uint64_t timeout) {
  if (waits++ < number("STAND_IN_TIMEOUTS", 0)) return TIMEOUT_EXPIRED;
  waits = 0;
  return REAL(ClientWaitSync)(fence, flags, timeout);
}

void GetSynciv(void *fence, unsigned name, int count, int *length, int *values) {
  REAL(GetSynciv)(fence, name, count, length, values);
  if (name == SYNC_STATUS && getenv("STAND_IN_TIMEOUTS")) *values = UNSIGNALED;
}

void *address_of(const char *name) {
#define OWN(function) \
  if (!strcmp(name, "gl" #function)) return reinterpret_cast<void *>(function)
  OWN(TexStorage2D);
  OWN(BufferStorage);
  OWN(ClientWaitSync);
  OWN(GetSynciv);
  return real_address_of(name);
}

}  // namespace

extern "C" EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports *exports, __EGLvendorInfo *vendor,
                                 __EGLapiImports *imports) {
  auto mesa = reinterpret_cast<decltype(&__egl_Main)>(dlsym(dlopen("libEGL_mesa.so.0", RTLD_NOW), __func__));
  EGLBoolean has_started = mesa(version, exports, vendor, imports);
  real_address_of = imports->getProcAddress;
  imports->getProcAddress = address_of;
  // Mesa would otherwise write its own functions over the table.
  imports->isPatchSupported = nullptr;
  imports->initiatePatch = nullptr;
  return has_started;
}
