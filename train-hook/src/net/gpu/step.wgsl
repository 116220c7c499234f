// What all the kernels of a step share. `program.rs` defines the constants that are not here.

struct Step { size: f32, shrink: f32 }

struct Sample {
    goal: f32,
    is_image: u32,
    // The position, and then a byte for each threat.
    packed: array<u32, 8 + THREATS / 4>,
}

struct Batch {
    count: u32,
    fine: Step,
    coarse: Step,
    threats: Step,
    samples: array<Sample>,
}

@group(0) @binding(0) var<storage, read> batch: Batch;
@group(0) @binding(1) var<storage, read_write> weights: array<f32>;
@group(0) @binding(2) var<storage, read_write> means: array<f32>;
@group(0) @binding(3) var<storage, read_write> squares: array<f32>;
@group(0) @binding(4) var<storage, read_write> scratch: array<f32>;
// How many views use each row, and then how many uses have been given a place.
@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> index: array<u32>;

// A thread's number within its dispatch.
fn number(id: vec3u) -> u32 {
    return id.y * LINE * GROUP + id.x;
}

// Steps weight `n` as `adam.rs` does.
fn adam(n: u32, slope: f32, step: Step, limit: f32) {
    let mean = MOMENTUM_DECAY * means[n] + (1.0 - MOMENTUM_DECAY) * slope + FLOOR;
    let square = VARIANCE_DECAY * squares[n] + (1.0 - VARIANCE_DECAY) * slope * slope + FLOOR;
    let moved = weights[n] * step.shrink - step.size * mean / (sqrt(square) + EPSILON);
    weights[n] = clamp(moved, -limit, limit);
    means[n] = mean;
    squares[n] = square;
}

// The logistic function and its integral.
fn win_rate(x: f32) -> vec2f {
    let small = exp(-abs(x));
    return vec2(select(1.0, small, x < 0.0) / (1.0 + small), max(x, 0.0) + log(1.0 + small));
}

// The loss of `loss.rs`, and its slope.
fn loss_and_slope(output: f32, goal: f32) -> vec2f {
    let ours = win_rate(output);
    let theirs = win_rate(goal);
    let error = output - goal;
    let clipped = clamp(error, -1.0, 1.0);
    let divergence = vec2(ours.y - theirs.y - theirs.x * error, ours.x - theirs.x);
    return divergence + HUBER_WEIGHT * vec2(clipped * (error - clipped / 2.0), clipped);
}
