// The states of 128 cells, as the rule's circuit takes and gives them.

// The bit planes that the rule's states need.
const PLANES = 1; // #set

// The plane of live cells. The planes after it count how far the dying cells of a Generations rule have decayed.
const LIVE = 0;

struct Texel {
    planes: array<vec4u, PLANES>,
}

// A texel and the one below it. The circuit steps both at once, because they share some of its gates.
struct Pair {
    upper: Texel,
    lower: Texel,
}
