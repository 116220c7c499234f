
// The input layer. DX12 has no atomics for floats, so gradients are not scattered from the views to
// the rows. Each row gathers its own, from an index of the views that use it.

const HALF = WIDTH / 2;
// How many inputs of the dense layers come of a pair of sums.
const YIELD = ACTIVATED / HALF;
const BIASES = ROWS - 1;

// The `n`th row that `view` sums: its features', then the biases', then its features' factors.
fn row_of(view: u32, n: u32) -> u32 {
    if view >= batch.count * VIEWS { return NONE; }
    if n == MAX_ACTIVE { return BIASES; }
    let feature = index[ENCODED + view * MAX_ACTIVE + n % (MAX_ACTIVE + 1)];
    if n < MAX_ACTIVE || feature == NONE { return feature; }
    return FEATURES + feature % max(FACTORS, 1);
}

// A thread for each use of a row, which takes its turn among that row's.
@compute @workgroup_size(GROUP)
fn count_users(@builtin(global_invocation_id) id: vec3u) {
    let entry = number(id);
    let row = row_of(entry / ROWS_A_VIEW, entry % ROWS_A_VIEW);
    if row != NONE { index[TURNS + entry] = atomicAdd(&counts[row], 1u); }
    if entry == 0 { atomicStore(&counts[ROWS], 0u); }
}

// A thread for each row. Their lists may lie in any order, which saves a prefix sum.
@compute @workgroup_size(GROUP)
fn allot_users(@builtin(global_invocation_id) id: vec3u) {
    let row = number(id);
    if row >= ROWS { return; }
    let users = atomicExchange(&counts[row], 0u);
    index[LENGTHS + row] = users;
    if users > 0 { index[STARTS + row] = USERS + atomicAdd(&counts[ROWS], users); }
}

@compute @workgroup_size(GROUP)
fn list_users(@builtin(global_invocation_id) id: vec3u) {
    let entry = number(id);
    let view = entry / ROWS_A_VIEW;
    let row = row_of(view, entry % ROWS_A_VIEW);
    if row != NONE { index[index[STARTS + row] + index[TURNS + entry]] = view; }
}

// What a sum and its partner in the other half give, in the engine's integers.
fn activate(sums: vec2f) -> vec4f {
    let clipped = clamp(sums, vec2(0.0), vec2(ONE));
    let squared = floor((clipped * clipped + 64.0) / 128.0);
    switch ACTIVATION {
        case SQUARED: { return vec4(squared, 0.0, 0.0); }
        case PAIRWISE: { return vec4(floor((clipped.x * clipped.y + 64.0) / 128.0)); }
        case CLIPPED, DUAL, default: { return vec4(clipped, squared); }
    }
}

// The slopes of those sums, from the slopes of what they gave.
fn deactivate(sums: vec2f, slopes: vec4f) -> vec2f {
    let factors = clamp(sums, vec2(0.0), vec2(ONE)) / 128.0;
    var through: vec2f;
    switch ACTIVATION {
        case SQUARED: { through = 2.0 * factors * slopes.xy; }
        case PAIRWISE: { through = factors.yx * slopes.x; }
        case CLIPPED, DUAL, default: { through = slopes.xy + 2.0 * factors * slopes.zw; }
    }
    return select(vec2(0.0), through, (sums > vec2(0.0)) & (sums < vec2(ONE)));
}

// A thread for each pair of sums.
@compute @workgroup_size(GROUP)
fn input_forward(@builtin(global_invocation_id) id: vec3u) {
    let view = number(id) / HALF;
    let column = number(id) % HALF;
    if view >= batch.count * VIEWS { return; }
    var sums = vec2(0.0);
    for (var n = 0u; n < ROWS_A_VIEW; n++) {
        let row = row_of(view, n);
        if row == NONE { continue; }
        let at = row * WIDTH + column;
        sums += round(ONE * vec2(weights[at], weights[at + HALF]));
    }
    scratch[SUMS + view * WIDTH + column] = sums.x;
    scratch[SUMS + view * WIDTH + column + HALF] = sums.y;
    let values = activate(sums) / ONE;
    for (var n = 0u; n < YIELD; n++) {
        scratch[first_inputs(view / VIEWS) + view % VIEWS * ACTIVATED + n * HALF + column] = values[n];
    }
}

@compute @workgroup_size(GROUP)
fn input_backward(@builtin(global_invocation_id) id: vec3u) {
    let view = number(id) / HALF;
    let column = number(id) % HALF;
    if view >= batch.count * VIEWS { return; }
    var of_values = vec4(0.0);
    for (var n = 0u; n < YIELD; n++) {
        let input = view % VIEWS * ACTIVATED + n * HALF + column;
        of_values += vec4f(vec4(n) == vec4(0u, 1, 2, 3)) * input_slope(layer_at(0), view / VIEWS, input);
    }
    let at = view * WIDTH + column;
    let slopes = deactivate(vec2(scratch[SUMS + at], scratch[SUMS + at + HALF]), of_values);
    scratch[SUM_SLOPES + at] = slopes.x;
    scratch[SUM_SLOPES + at + HALF] = slopes.y;
}

// A common row is used by most of the views, so its list is dealt out among teams of threads. Each
// thread has four columns of the slice.
const TEAMS = 16u;
const TEAM = SLICE / 4;
var<workgroup> gathered: array<f32, TEAMS * SLICE>;

// A workgroup for each slice of each row. A row that the batch does not use is left alone.
@compute @workgroup_size(TEAMS * TEAM)
fn input_update(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = (group.y * LINE + group.x) * SLICE;
    let row = min(first / WIDTH, BIASES);
    let users = select(0, index[LENGTHS + row], first < ROWS * WIDTH);
    let start = index[STARTS + row];

    var sums = vec4(0.0);
    for (var user = thread / TEAM; user < users; user += TEAMS) {
        let at = SUM_SLOPES + index[start + user] * WIDTH + first % WIDTH + 4 * (thread % TEAM);
        sums += vec4(scratch[at], scratch[at + 1], scratch[at + 2], scratch[at + 3]);
    }
    for (var n = 0u; n < 4; n++) { gathered[4 * thread + n] = sums[n]; }
    workgroupBarrier();

    if thread >= SLICE || users == 0 { return; }
    var slope = 0.0;
    for (var team = 0u; team < TEAMS; team++) { slope += gathered[team * SLICE + thread]; }
    adam(first + thread, slope, batch.fine, INPUT_LIMIT);
}
