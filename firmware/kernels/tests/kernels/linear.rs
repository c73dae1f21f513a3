use fastrand::Rng;
use kernels::{Direction, Kernels, Levels, Linear, Lstm, LstmScratch};

use crate::{check, random};

struct Layer {
    weights: Vec<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Layer {
    fn random(rng: &mut Rng, inputs: usize, outputs: usize, bias: f32) -> Self {
        let weights = (0..inputs * outputs).map(|_| rng.i8(-64..64)).collect();
        Self { weights, scales: random(rng, outputs, 0.01), bias: random(rng, outputs, bias) }
    }

    fn pack(&self, kernels: Kernels) -> Option<Linear> {
        let weights: Vec<u8> = self.weights.iter().map(|weight| weight.cast_unsigned()).collect();
        Linear::new(kernels, &weights, self.scales.clone(), self.bias.clone())
    }

    fn reference(&self, row: &[f64]) -> Vec<f64> {
        let outputs = self.scales.len();
        let sum = |output| row.iter().zip(self.weights.chunks(outputs)).map(move |(x, w)| x * f64::from(w[output]));
        (0..outputs).map(|o| sum(o).sum::<f64>() * f64::from(self.scales[o]) + f64::from(self.bias[o])).collect()
    }

    fn run(&self, kernels: Kernels, x: &[f32]) -> Vec<f32> {
        let linear = self.pack(kernels).unwrap();
        let mut out = vec![f32::NAN; x.len() / linear.inputs() * linear.outputs()];
        linear.apply(x, &mut Levels::default(), &mut out);
        out
    }
}

#[test]
fn a_linear_layer_of_any_size_multiplies_the_rounded_rows() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let (rows, inputs, outputs) = (rng.usize(1..16), rng.usize(1..140), rng.usize(1..140));
        let layer = Layer::random(&mut rng, inputs, outputs, 1.0);
        let (mut x, mut reference) = (Vec::new(), Vec::new());
        for _ in 0..rows {
            let (step, mut levels) = (0.001 + rng.f32() / 50.0, random(&mut rng, inputs, 126.0));
            levels.iter_mut().for_each(|level| *level = level.round() + 0.9 * (rng.f32() - 0.5));
            levels[rng.usize(..inputs)] = if rng.bool() { 127.0 } else { -127.0 };
            x.extend(levels.iter().map(|level| level * step));
            reference.extend(layer.reference(&Vec::from_iter(levels.iter().map(|l| f64::from(l.round() * step)))));
        }
        check(&reference, 1e-4, |kernels| layer.run(kernels, &x));
    }
}

#[test]
fn the_largest_levels_and_weights_overflow_no_sum() {
    for (weight, value) in [(-64, 127.0), (-64, -127.0), (63, 127.0), (63, -127.0), (63, 0.0)] {
        let layer = Layer { weights: vec![weight; 1536 * 5], scales: vec![1.0; 5], bias: vec![0.0; 5] };
        check(&[1536.0 * f64::from(weight) * f64::from(value); 35], 0.0, |k| layer.run(k, &vec![value; 7 * 1536]));
    }
}

/// Levels that are in proportion to the weights give the largest sum that their size allows, so these pass from sums
/// that just fit in 16 bits to sums that do not.
#[test]
fn sums_on_either_side_of_16_bits_are_exact() {
    let mut rng = Rng::with_seed(4);
    for level in 1..=127 {
        let (inputs, rows, weight) = (rng.usize(129..420), rng.usize(1..8), rng.i8(16..64));
        let signs: Vec<i8> = (0..inputs).map(|_| if rng.bool() { 1 } else { -1 }).collect();
        let weights = signs.iter().flat_map(|sign| [sign * weight, -sign * weight, rng.i8(-9..9)]).collect();
        let layer = Layer { weights, scales: vec![1.0; 3], bias: vec![0.0; 3] };
        let mut x = vec![0.0; rows * inputs];
        x[rng.usize(..rows) * inputs..].iter_mut().zip(&signs).for_each(|(x, sign)| *x = f32::from(sign * level));
        x.iter_mut().step_by(inputs).for_each(|first| *first = 127.0);
        let row = |row: &[f32]| layer.reference(&Vec::from_iter(row.iter().map(|&value| f64::from(value))));
        check(&Vec::from_iter(x.chunks(inputs).flat_map(row)), 0.0, |kernels| layer.run(kernels, &x));
    }
}

#[test]
fn a_weight_that_could_overflow_is_refused() {
    for weight in [64, -65, 127, -128] {
        assert!(Layer { weights: vec![0, weight], scales: vec![1.0], bias: vec![0.0] }.pack(Kernels::SCALAR).is_none());
    }
}

#[test]
fn a_nan_spoils_its_own_row_and_no_other() {
    let layer = Layer::random(&mut Rng::with_seed(2), 2, 1, 1.0);
    for kernels in Kernels::available() {
        let out = layer.run(kernels, &[1.0, f32::NAN, 1.0, 2.0]);
        assert!(out[0].is_nan() && out[1].is_finite());
    }
}

#[test]
fn an_lstm_comes_close_to_one_that_rounds_nothing() {
    let mut rng = Rng::with_seed(3);
    let sigmoid = |x: f64| 1.0 / (1.0 + (-x).exp());
    for direction in [Direction::Forward, Direction::Backward].repeat(8) {
        let (steps, inputs, units) = (rng.usize(1..10), rng.usize(1..50), rng.usize(1..40));
        let [input, recurrent] = [inputs, units].map(|width| Layer::random(&mut rng, width, 4 * units, 0.0));
        let (x, bias) = (random(&mut rng, steps * inputs, 1.0), random(&mut rng, 4 * units, 1.0));

        let (mut reference, mut state, mut cell) = (vec![0.0; steps * 2 * units], vec![0.0; units], vec![0.0; units]);
        for count in 0..steps {
            let (step, half) = if direction == Direction::Forward { (count, 0) } else { (steps - 1 - count, 1) };
            let row: Vec<f64> = x[step * inputs..][..inputs].iter().map(|&value| value.into()).collect();
            let (a, b) = (input.reference(&row), recurrent.reference(&state));
            for unit in 0..units {
                let [i, f, g, o] = [0, 1, 2, 3].map(|n| n * units + unit).map(|at| a[at] + b[at] + f64::from(bias[at]));
                cell[unit] = sigmoid(f) * cell[unit] + sigmoid(i) * g.tanh();
                state[unit] = sigmoid(o) * cell[unit].tanh();
            }
            reference[(2 * step + half) * units..][..units].copy_from_slice(&state);
        }

        check(&reference, 1e-4, |kernels| {
            let [input, recurrent] = [&input, &recurrent].map(|layer| layer.pack(kernels).unwrap());
            let (lstm, mut states) =
                (Lstm { kernels, direction, input, recurrent, bias: bias.clone() }, vec![0.0; reference.len()]);
            lstm.apply(&x, &mut LstmScratch::default(), &mut states);
            states
        });
    }
}
