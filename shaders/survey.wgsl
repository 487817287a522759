// Counts the region's cells into one of the results. Mirrors the host's Survey.

// #import tile.wgsl
// #import threefry.wgsl

// Each thread takes this many rows of a column of texels, which keeps the atomics few.
const SURVEY_ROWS = 64; // #set

// Mirrors SurveyRequest in src/engine/gpu/observe.rs.
struct Request {
    // The index of the result to add to.
    result: u32,
    // 1 if the bounds and the digest are wanted as well as the population.
    is_thorough: u32,
}

// Mirrors TileSurvey in src/engine/gpu/observe.rs.
struct Survey {
    population: atomic<u32>,
    digest: array<atomic<u32>, 2>,
    // How far the cells reach left, up, right and down, measured from the region's opposite side.
    reach: array<atomic<u32>, 4>,
}

@group(0) @binding(4) var<uniform> request: Request;
@group(0) @binding(5) var<storage, read_write> results: array<Survey>;

fn word_digest(x: i32, y: i32, bits: vec2u) -> vec2u {
    return select(vec2u(0u), threefry(bits, vec2u(u32(x >> 6u), u32(y))), any(bits != vec2u(0u)));
}

@compute @workgroup_size(8, 8)
fn survey(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let start = region_cell(id.xy * vec2u(1u, SURVEY_ROWS));
    if beyond_region(start) {
        return;
    }
    let within = columns_within(tile.region, start.x);
    var population = 0u;
    var digest = vec2u(0u);
    // The columns that have a live cell in any of the rows.
    var columns = vec4u(0u);
    var top = tile.region.w;
    var bottom = tile.region.y;
    for (var y = start.y; y < min(start.y + SURVEY_ROWS, tile.region.w); y++) {
        let cells = load(source, texel_of(vec2i(start.x, y))) & within;
        population += count_cells(cells);
        if request.is_thorough == 1u && any(cells != vec4u(0u)) {
            let plain = to_plain(cells);
            digest += word_digest(start.x, y, plain.xy) + word_digest(start.x + 64, y, plain.zw);
            columns |= cells;
            top = min(top, y);
            bottom = y + 1;
        }
    }
    let result = &results[request.result];
    if population != 0u {
        atomicAdd(&(*result).population, population);
    }
    let live = columns != vec4u(0u);
    if any(live) {
        let first = select(vec4i(TEXEL_CELLS), 4 * vec4i(firstTrailingBit(columns)) + WORDS, live);
        let last = select(vec4i(0), 4 * vec4i(firstLeadingBit(columns)) + WORDS, live);
        let left = start.x + min(min(first.x, first.y), min(first.z, first.w));
        let right = start.x + max(max(last.x, last.y), max(last.z, last.w)) + 1;
        atomicAdd(&(*result).digest[0], digest.x);
        atomicAdd(&(*result).digest[1], digest.y);
        atomicMax(&(*result).reach[0], u32(tile.region.z - left));
        atomicMax(&(*result).reach[1], u32(tile.region.w - top));
        atomicMax(&(*result).reach[2], u32(right - tile.region.x));
        atomicMax(&(*result).reach[3], u32(bottom - tile.region.y));
    }
}
