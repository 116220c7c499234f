//! Putting a net's neurons in the order that the engine runs fastest. No score changes.
//!
//! The engine skips four adjacent neurons if all are at rest, so those that fire together should sit
//! together. It also has a quicker sum for nets in which no two neighbours' weights add up to much.

use yonabe_engine::{Net, Position, Shape, Weights};

const GROUP: usize = 4;

/// The quicker sum needs every pair of neighbours to be mild: their weights add up to at most this.
const MILD_SUM: i16 = 129;

/// For each neuron, one bit for each view in which it fires.
type Firing = Vec<u64>;

/// The same net, arranged for positions like these.
pub(crate) fn arranged(net: &Net, positions: &[Position]) -> Net {
    let mut weights = net.weights();
    let mut order = groups(&firings(&weights, positions)).concat();
    pair_mildly(&mut order, &weights);
    rearrange(&mut weights.input.weights, &order);
    rearrange(&mut weights.input.biases, &order);
    let shape = weights.shape;
    for layer in weights.dense.iter_mut().step_by(shape.dense_layers().count()) {
        for neuron in layer.weights.chunks_mut(shape.dense_inputs()) {
            rearrange(&mut neuron[..shape.activated()], &order);
        }
    }
    Net::from_weights(weights).expect("only the order is new")
}

/// How many neurons there are to order. Two sums that are multiplied together count as one.
fn neurons(shape: Shape) -> usize {
    shape.width().min(shape.activation().outputs(shape.width()))
}

fn firings(Weights { shape, input, .. }: &Weights, positions: &[Position]) -> Vec<Firing> {
    let mut firings = vec![vec![0; (2 * positions.len()).div_ceil(64)]; neurons(*shape)];
    let mut fires = vec![false; shape.activation().outputs(shape.width())];
    for (n, encoded) in positions.iter().map(|position| shape.encode(position)).enumerate() {
        for view in 2 * n..2 * n + 2 {
            let mut sums: Vec<_> = input.biases.iter().map(|&bias| bias as i16).collect();
            for &feature in encoded.view(view % 2) {
                let row = &input.weights[feature as usize * shape.width()..];
                sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
            }
            shape.activation().forward(&sums, &mut fires, |value| value > 0);
            for (firing, &fires) in firings.iter_mut().zip(&fires) {
                firing[view / 64] |= u64::from(fires) << (view % 64);
            }
        }
    }
    firings
}

/// Greedily: each group grows by the neuron that leaves it at rest most often.
fn groups(firings: &[Firing]) -> Vec<[usize; GROUP]> {
    let (mut left, mut groups): (Vec<_>, _) = ((0..firings.len()).collect(), Vec::new());
    while !left.is_empty() {
        let mut together = vec![0; firings[0].len()];
        groups.push([(); GROUP].map(|()| {
            let fires = |&place: &usize| -> u32 {
                together
                    .iter()
                    .zip(&firings[left[place]])
                    .map(|(a, b): (&u64, _)| (a | b).count_ones())
                    .sum()
            };
            let neuron =
                left.remove((0..left.len()).min_by_key(fires).expect("groups divide the width"));
            together.iter_mut().zip(&firings[neuron]).for_each(|(bits, more)| *bits |= more);
            neuron
        }));
    }
    groups
}

/// Parts each pair of neighbours that is not mild, by the nearest swap that leaves two that are.
fn pair_mildly(order: &mut [usize], weights: &Weights) {
    for place in (0..order.len()).step_by(2) {
        let is_mild = |one: usize, other: usize| are_mild(weights, order[one], order[other]);
        if !is_mild(place, place + 1) {
            let swaps = (0..order.len()).filter(|other| other / 2 != place / 2);
            let swaps =
                swaps.filter(|&other| is_mild(place + 1, other) && is_mild(place, other ^ 1));
            if let Some(other) = swaps.min_by_key(|other| (other / GROUP).abs_diff(place / GROUP)) {
                order.swap(place, other);
            }
        }
    }
}

fn are_mild(weights: &Weights, one: usize, other: usize) -> bool {
    let shape = weights.shape;
    let firsts = weights.dense.iter().step_by(shape.dense_layers().count());
    let hidden = firsts.flat_map(|layer| layer.weights.chunks(shape.dense_inputs()));
    let mut rows = hidden.flat_map(|neuron| neuron[..shape.activated()].chunks(neurons(shape)));
    rows.all(|row| row[one].saturating_add(row[other]).saturating_abs() <= MILD_SUM)
}

/// `values` are rows with one for each neuron.
fn rearrange<T: Copy>(values: &mut [T], order: &[usize]) {
    for row in values.chunks_mut(order.len()) {
        let moved: Vec<_> = order.iter().map(|&neuron| row[neuron]).collect();
        row.copy_from_slice(&moved);
    }
}

#[cfg(test)]
mod tests {
    use yonabe_stage::Seed;

    use super::*;

    #[test]
    fn more_groups_are_at_rest_and_every_score_stays() {
        let mut rng = Seed(1).rng();
        let next =
            |position: &Position| Some(position.after(*rng.choice(position.legal_moves().iter())?));
        let positions: Vec<_> =
            std::iter::successors(Some(Position::start()), next).take(100).collect();
        let busy_groups = |net: &Net| -> u32 {
            let firings = firings(&net.weights(), &positions);
            let busy = |group: &[Firing], word: usize| {
                group.iter().fold(0, |all, it| all | it[word]).count_ones()
            };
            firings
                .chunks(GROUP)
                .flat_map(|group| (0..group[0].len()).map(move |word| busy(group, word)))
                .sum()
        };
        for net in (0..8).map(|seed| Net::random(Shape::random(seed), 1)) {
            let after = arranged(&net, &positions);
            assert!(positions.iter().all(|it| after.evaluate(it) == net.evaluate(it)));
            assert!(busy_groups(&after) < busy_groups(&net));
        }
    }

    #[test]
    fn heavy_neurons_are_parted_even_if_they_fire_together() {
        let mut weights = Weights::random(Shape::KP256, 1);
        weights.dense[0].weights.iter_mut().for_each(|weight| *weight = (*weight).clamp(-20, 20));
        weights.dense[0].weights[..2 * GROUP].fill(100);
        weights.input.biases[..2 * GROUP].fill(-10_000);
        let after = arranged(&Net::from_weights(weights).unwrap(), &[Position::start()]).weights();
        assert!((0..256).step_by(2).all(|first| are_mild(&after, first, first + 1)));
    }
}
