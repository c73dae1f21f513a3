use fastrand::Rng;
use kernels::{Attention, Buffer, CharacterFilters, Dense, HeadRows, Levels, Linear, Norm};

use crate::{check, random};

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// The mean of `value(step)` under the softmax of `scores`.
fn weighted_mean(scores: &[f64], value: impl Fn(usize) -> f32) -> f64 {
    let sum: f64 = scores.iter().enumerate().map(|(step, score)| score.exp() * f64::from(value(step))).sum();
    sum / scores.iter().map(|score| score.exp()).sum::<f64>()
}

fn changed(values: &[f32], change: impl FnOnce(&mut [f32])) -> Vec<f32> {
    let mut values = values.to_vec();
    change(&mut values);
    values
}

#[test]
fn gelu_follows_the_integral_of_the_normal_density() {
    let (mut x, mut reference, mut integral) = (Vec::new(), Vec::new(), 0.0);
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    for point in (-1280..1280).map(|step| f64::from(step) / 128.0) {
        integral += (density(point - 1.0 / 128.0) + 4.0 * density(point - 0.5 / 128.0) + density(point)) / 768.0;
        x.push(point as f32);
        reference.push(point * integral);
    }
    x.push(-1e30);
    reference.push(0.0);
    // A layer of one input and one weight of 1 passes each value on.
    check(&reference, 1e-5, |kernels| {
        let identity = Linear::new(kernels, &[1], vec![1.0], vec![0.0]).unwrap();
        changed(&x, |out| identity.apply_to_gelu(&x, &mut Levels::default(), out))
    });
}

#[test]
fn tanh_is_right_from_one_infinity_to_the_other() {
    let x = [random(&mut Rng::with_seed(1), 2001, 9.0), vec![0.0, 100.0, f32::INFINITY, f32::NEG_INFINITY]].concat();
    let reference: Vec<f64> = x.iter().map(|&x| f64::from(x).tanh()).collect();
    check(&reference, 1e-6, |kernels| changed(&x, |x| kernels.tanh(x)));
}

#[test]
fn a_norm_standardises_the_sum_of_a_row_and_its_residual() {
    let mut rng = Rng::with_seed(2);
    for width in [2, 15, 16, 17, 100, 384] {
        let [x, residual, weight, bias] = [3, 3, 1, 1].map(|rows| random(&mut rng, rows * width, 2.0));
        let sums: Vec<f64> = x.iter().zip(&residual).map(|(a, b)| f64::from(a + b)).collect();
        let mut reference = Vec::new();
        for row in sums.chunks(width) {
            let mean = row.iter().sum::<f64>() / width as f64;
            let spread = (row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / width as f64 + 0.01).sqrt();
            reference.extend((0..width).map(|c| (row[c] - mean) / spread * f64::from(weight[c]) + f64::from(bias[c])));
        }
        check(&reference, 1e-5, |kernels| {
            let norm = Norm { kernels, weight: weight.clone(), bias: bias.clone(), epsilon: 0.01 };
            changed(&x, |x| norm.add_and_apply(x, &residual))
        });
    }
}

#[test]
fn a_dense_layer_of_any_size_is_a_product_and_a_bias() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..60 {
        let (rows, inputs, outputs) = (rng.usize(1..11), rng.usize(1..40), rng.usize(1..140));
        let [x, weight, bias] = [rows * inputs, outputs * inputs, outputs].map(|count| random(&mut rng, count, 1.0));
        let row = |x| weight.chunks(inputs).zip(&bias).map(move |(weight, &bias)| dot(x, weight) + f64::from(bias));
        check(&Vec::from_iter(x.chunks(inputs).flat_map(row)), 1e-5, |kernels| {
            let dense = Dense::new(kernels, &weight, bias.clone());
            changed(&vec![0.0; rows * outputs], |out| dense.apply(&x, &mut Buffer::default(), out))
        });
    }
}

#[test]
fn attention_of_any_size_mixes_values_by_the_softmax_of_the_scores() {
    let mut rng = Rng::with_seed(4);
    for steps in [1, 2, 5, 16, 17, 33, 50, 64, 65, 131] {
        let (heads, depth, width, shared) = (rng.usize(1..3), rng.usize(1..35), rng.usize(1..40), rng.bool());
        let stride = heads * depth.max(width) + 3;
        let data = [(); 3].map(|()| random(&mut rng, steps * stride, 2.0));
        let part = |index: usize, spacing, width| HeadRows { values: &data[index], stride, spacing, width };
        let parts = [part(0, depth, depth), part(1, if shared { 0 } else { depth }, depth), part(2, width, width)];
        let mut reference = Vec::new();
        for (step, head) in (0..steps).flat_map(|step| (0..heads).map(move |head| (step, head))) {
            let at = |index: usize, step: usize| &data[index][step * stride + head * parts[index].spacing..];
            let scores: Vec<f64> = (0..steps).map(|key| 0.25 * dot(&at(0, step)[..depth], at(1, key))).collect();
            reference.extend((0..width).map(|column| weighted_mean(&scores, |key| at(2, key)[column])));
        }
        check(&reference, 1e-5, |kernels| {
            let attention = Attention { kernels, heads, scale: 0.25 };
            changed(&vec![0.0; reference.len()], |mixed| attention.apply(parts, &mut Buffer::default(), mixed))
        });
    }
}

#[test]
fn pooling_is_a_weighted_mean_even_where_scores_are_huge() {
    let mut rng = Rng::with_seed(5);
    for (steps, width, spread) in [(1, 1, 1.0), (7, 37, 3.0), (40, 130, 300.0)] {
        let (scores, states) = (random(&mut rng, steps, spread), random(&mut rng, steps * width, 1.0));
        let wide: Vec<f64> = scores.iter().map(|&score| score.into()).collect();
        let reference: Vec<f64> = (0..width).map(|c| weighted_mean(&wide, |step| states[step * width + c])).collect();
        check(&reference, 1e-5, |k| changed(&vec![0.0; width], |mean| k.pool(&mut scores.clone(), &states, mean)));
    }
}

#[test]
fn a_filter_gives_its_best_window_with_zeros_beyond_the_word() {
    let (mut rng, width, filters) = (Rng::with_seed(6), 5, 37);
    let [table, weight, bias] = [9 * width, filters * 3 * width, filters].map(|count| random(&mut rng, count, 1.0));
    for word in [&[4][..], &[1, 2, 8, 3], &[7, 0, 0, 0, 0, 0, 0]] {
        let mut rows = vec![0.0; width];
        rows.extend(word.iter().flat_map(|&id| &table[id as usize * width..][..width]).chain(&[0.0; 5]));
        let best = |(weight, &bias)| {
            (0..word.len()).map(|place| dot(weight, &rows[place * width..]) + f64::from(bias)).fold(0.0, f64::max)
        };
        check(&Vec::from_iter(weight.chunks(3 * width).zip(&bias).map(best)), 1e-5, |kernels| {
            changed(&bias, |best| CharacterFilters::new(kernels, &table, &weight, &bias).apply(word, best))
        });
    }
}

#[test]
fn a_row_of_a_table_is_signed_and_scaled() {
    let levels: Vec<u8> = (0..=255).collect();
    let reference: Vec<f64> = levels.iter().map(|level| 1.0 + f64::from(level.cast_signed()) / 2.0).collect();
    check(&reference, 0.0, |kernels| changed(&[1.0; 256], |sums| kernels.add_row(&levels, 0.5, sums)));
}
