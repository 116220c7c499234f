
// The dense layers. Each bucket has a stack of them, and each sample goes through one stack.

struct Layer {
    // Where its matrix begins within a stack.
    start: u32,
    inputs: u32,
    outputs: u32,
    factor: f32,
    limit: f32,
    // Where its inputs are in the scratch, and the slopes of its sums, each by sample.
    values: u32,
    slopes: u32,
}

// The layer that a kernel works on.
override LAYER: u32;

fn layer_at(n: u32) -> Layer {
    return LAYERS[n];
}

// Where the first layer's inputs for a sample are in the scratch.
fn first_inputs(sample: u32) -> u32 {
    return layer_at(0).values + sample * layer_at(0).inputs;
}

// Where a weight is. The biases are one more row.
struct Place { bucket: u32, layer: Layer, row: u32, column: u32 }

fn place_of(weight: u32) -> Place {
    let within = weight % STACK;
    var layer = layer_at(0);
    for (var n = 1u; n < DEPTH; n++) {
        if within >= layer_at(n).start { layer = layer_at(n); }
    }
    let n = within - layer.start;
    return Place(weight / STACK, layer, n / layer.outputs, n % layer.outputs);
}

fn weighted_sum(layer: Layer, sample: u32, output: u32) -> f32 {
    let column = DENSE + bucket_of(sample) * STACK + layer.start + output;
    let values = layer.values + sample * layer.inputs;
    var sum = 0.0;
    for (var row = 0u; row < layer.inputs; row++) {
        sum += scratch[values + row] * round(weights[column + row * layer.outputs] * layer.factor);
    }
    return sum / layer.factor + weights[column + layer.inputs * layer.outputs];
}

// A thread for each output of each sample.
@compute @workgroup_size(GROUP)
fn hidden_forward(@builtin(global_invocation_id) id: vec3u) {
    let layer = layer_at(LAYER);
    let n = number(id);
    if n >= batch.count * layer.outputs { return; }
    let sum = weighted_sum(layer, n / layer.outputs, n % layer.outputs);
    scratch[layer_at(min(LAYER + 1, DEPTH - 1)).values + n] = saturate(sum);
}

// A thread for each sample, which turns the pass round.
@compute @workgroup_size(GROUP)
fn output_forward(@builtin(global_invocation_id) id: vec3u) {
    let layer = layer_at(DEPTH - 1);
    let sample = number(id);
    if sample >= batch.count { return; }
    let outcome = loss_and_slope(weighted_sum(layer, sample, 0), batch.samples[sample].goal);
    scratch[LOSSES + sample] += outcome.x;
    scratch[layer.slopes + sample] = outcome.y;
}

// Rounds the weights and lays them out by output, so that the threads of the backward pass read
// side by side.
@compute @workgroup_size(GROUP)
fn transpose_dense(@builtin(global_invocation_id) id: vec3u) {
    let weight = number(id);
    let place = place_of(weight);
    let layer = place.layer;
    if weight >= DENSE_WEIGHTS || place.row == layer.inputs { return; }
    let at = place.bucket * STACK + layer.start + place.column * layer.inputs + place.row;
    scratch[TRANSPOSED + at] = round(weights[DENSE + weight] * layer.factor) / layer.factor;
}

fn input_slope(layer: Layer, sample: u32, input: u32) -> f32 {
    let row = TRANSPOSED + bucket_of(sample) * STACK + layer.start + input;
    let slopes = layer.slopes + sample * layer.outputs;
    var slope = 0.0;
    for (var output = 0u; output < layer.outputs; output++) {
        slope += scratch[slopes + output] * scratch[row + output * layer.inputs];
    }
    return slope;
}

// A thread for each input of each sample, which is an output of the layer before.
@compute @workgroup_size(GROUP)
fn hidden_backward(@builtin(global_invocation_id) id: vec3u) {
    let layer = layer_at(LAYER);
    let n = number(id);
    if n >= batch.count * layer.inputs { return; }
    let value = scratch[layer.values + n];
    let slope = input_slope(layer, n / layer.inputs, n % layer.inputs);
    scratch[layer_at(max(LAYER, 1) - 1).slopes + n] = select(0.0, slope, value > 0.0 && value < 1.0);
}

// A thread for each weight and each part of the batch.
@compute @workgroup_size(GROUP)
fn dense_gradient(@builtin(global_invocation_id) id: vec3u) {
    let part = number(id) / DENSE_WEIGHTS;
    if part >= PARTS { return; }
    let place = place_of(number(id) % DENSE_WEIGHTS);
    let layer = place.layer;
    var slope = 0.0;
    for (var sample = part; sample < batch.count; sample += PARTS) {
        if bucket_of(sample) != place.bucket { continue; }
        let value = scratch[layer.values + sample * layer.inputs + place.row];
        let of_sum = scratch[layer.slopes + sample * layer.outputs + place.column];
        slope += select(value, 1.0, place.row == layer.inputs) * of_sum;
    }
    scratch[GRADIENTS + number(id)] = slope;
}

@compute @workgroup_size(GROUP)
fn dense_update(@builtin(global_invocation_id) id: vec3u) {
    let weight = number(id);
    if weight >= DENSE_WEIGHTS { return; }
    var slope = 0.0;
    for (var part = 0u; part < PARTS; part++) {
        slope += scratch[GRADIENTS + part * DENSE_WEIGHTS + weight];
    }
    let place = place_of(weight);
    if place.row == place.layer.inputs {
        adam(DENSE + weight, slope, batch.fine, BIAS_LIMIT);
    } else if place.layer.start == 0 && place.row >= VIEWS * ACTIVATED {
        adam(DENSE + weight, slope, batch.threats, place.layer.limit);
    } else {
        adam(DENSE + weight, slope, batch.coarse, place.layer.limit);
    }
}
