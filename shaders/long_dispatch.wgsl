// A list of threads can be longer than one dimension of a dispatch allows, so it is folded into rows.

// The threads in a row.
const DISPATCH_WIDTH = 1024; // #set

fn thread_index(id: vec3u) -> u32 {
    return id.x + id.y * DISPATCH_WIDTH;
}
