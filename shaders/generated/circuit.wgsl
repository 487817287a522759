// The circuit of one rule. src/engine/gpu/circuit.rs writes it anew for each, and the copy in shaders/ is Life's.

// #import planes.wgsl
// #import row_sums.wgsl

// Adds three bits, for each cell.
fn add_three(a: vec4u, b: vec4u, c: vec4u) -> Sum {
    let gate0 = b ^ c;
    let gate1 = a ^ gate0;
    let gate2 = b & c;
    let gate3 = a & gate0;
    let gate4 = gate2 | gate3;
    return Sum(gate1, gate4);
}

// `a` to `d` are four rows, top first, and `cells` the middle two. Gives those two a generation later.
// `is_second` says that an odd number of generations have passed in this dispatch, which matters to some B0 rules.
fn next_pair(a: Sum, b: Sum, c: Sum, d: Sum, cells: Pair, is_second: bool) -> Pair {
    let upper0 = cells.upper.planes[0];
    let lower0 = cells.lower.planes[0];
    let gate0 = b.ones ^ c.ones;
    let gate1 = b.ones & c.ones;
    let gate2 = b.twos ^ gate1;
    let gate3 = c.twos ^ gate2;
    let gate4 = c.twos ^ gate1;
    let gate5 = gate2 | gate4;
    let gate6 = a.ones ^ gate0;
    let gate7 = a.ones | gate0;
    let gate8 = ~gate3;
    let gate9 = gate7 & gate8;
    let gate10 = gate5 ^ gate9;
    let gate11 = upper0 | gate6;
    let gate12 = gate10 & gate11;
    let gate13 = a.twos ^ gate8;
    let gate14 = gate13 ^ gate7;
    let gate15 = gate12 & gate14;
    let gate16 = d.ones ^ gate0;
    let gate17 = d.ones | gate0;
    let gate18 = gate17 & gate8;
    let gate19 = gate5 ^ gate18;
    let gate20 = lower0 | gate16;
    let gate21 = gate19 & gate20;
    let gate22 = d.twos ^ gate8;
    let gate23 = gate22 ^ gate17;
    let gate24 = gate21 & gate23;
    return Pair(Texel(array(gate15)), Texel(array(gate24)));
}
