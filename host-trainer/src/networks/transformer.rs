//! The BERT encoder.

use graph::Transformer;
use tch::{Kind, Tensor};

use super::batch::Batch;
use super::pass::Pass;
use super::weights::{add_linear, add_norm, random};
use crate::files::Tensors;

/// The width of one attention head in a network that is not pretrained.
const HEAD_WIDTH: usize = 32;

/// The states `[B, T, width]` of the embeddings and after each layer.
pub fn states(shape: &Transformer, pass: &Pass<'_>, batch: &Batch<'_>) -> Vec<Tensor> {
    encode(shape, pass, &batch.ids, Some(&batch.marks), &batch.present)
}

/// The same as [`states`], from bare tensors.
pub fn encode(
    shape: &Transformer,
    pass: &Pass<'_>,
    ids: &Tensor,
    marks: Option<&Tensor>,
    present: &Tensor,
) -> Vec<Tensor> {
    let (rows, steps) = (ids.size()[0], ids.size()[1]);
    let mut embedded =
        pass.perturbed(pass.embed("embeddings.pieces", ids)) + pass.weight("embeddings.positions").narrow(0, 0, steps);
    if let Some(marks) = marks {
        embedded += pass.embed_sum("embeddings.marks", marks, -1);
    }
    let mut states = vec![pass.drop_out(pass.norm("embeddings.norm", &embedded, shape.norm_epsilon))];
    let visible = present.view([rows, 1, 1, steps]);
    for layer in 0..shape.layers {
        let name = |part| format!("layers.{layer}.{part}");
        let add_and_norm =
            |part, input: &Tensor, change| pass.norm(&name(part), &(input + pass.drop_out(change)), shape.norm_epsilon);
        let input = &states[layer];

        // Attention is faster in f32. In bf16 a recent GPU gives it to cuDNN, which compiles it anew for each shape.
        let qkv = pass.linear(&name("qkv"), input).to_kind(Kind::Float).view([rows, steps, 3, shape.heads as i64, -1]);
        let [query, key, value] = &qkv.permute([2, 0, 3, 1, 4]).unbind(0)[..] else { unreachable!("that axis has 3") };
        let attended = Tensor::scaled_dot_product_attention(query, key, value, Some(&visible), 0.0, false, None, false);
        let attended = pass.linear(&name("attention_out"), &attended.transpose(1, 2).reshape([rows, steps, -1]));
        let middle = add_and_norm("attention_norm", input, attended);

        let change = pass.linear(&name("down"), &pass.linear(&name("up"), &middle).gelu("none"));
        states.push(add_and_norm("output_norm", &middle, change));
    }
    states
}

/// An encoder with random weights. Its width is rounded up to whole attention heads.
pub fn untrained(layers: usize, width: usize, pieces: usize, positions: usize) -> (Transformer, Tensors) {
    let heads = width.div_ceil(HEAD_WIDTH).max(1);
    let width = heads * HEAD_WIDTH;
    let mut weights = Tensors::from([
        ("embeddings.pieces".into(), random([pieces, width], 0.05)),
        ("embeddings.positions".into(), random([positions, width], 0.02)),
    ]);
    add_norm(&mut weights, "embeddings.norm", width);
    for layer in 0..layers {
        for (part, outputs, inputs) in [("qkv", 3, 1), ("attention_out", 1, 1), ("up", 4, 1), ("down", 1, 4)] {
            add_linear(&mut weights, &format!("layers.{layer}.{part}"), outputs * width, inputs * width);
        }
        for part in ["attention_norm", "output_norm"] {
            add_norm(&mut weights, &format!("layers.{layer}.{part}"), width);
        }
    }
    (Transformer { layers, heads, norm_epsilon: 1e-12 }, weights)
}
