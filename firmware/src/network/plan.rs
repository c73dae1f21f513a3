//! Builds tract's plan for a graph: our operator for each block, and tract's own for any other node.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use graph::onnx::Model;
use graph::{Block, Found, Step};
use kernels::Kernels;
use tract_onnx::pb::{GraphProto, ModelProto, NodeProto};
use tract_onnx::prelude::*;

use super::embeddings::{Bag, Characters, Embeddings};
use super::heads::Heads;
use super::hta::{BilinearAttention, Recurrence};
use super::operator::Fused;
use super::parameters::Parameters;
use super::transformer::{FeedForward, SelfAttention};

/// Far more than any network needs, and few enough for tract to analyse quickly.
const MAX_NODES: usize = 2000;

/// What a block is called until tract has read the graph and our operator takes its place.
const PLACEHOLDER: &str = "TamizBlock";

pub fn build(model: &Model, kernels: Kernels) -> Result<Arc<TypedRunnableModel>> {
    let steps = graph::recognise(model);
    ensure!(steps.len() <= MAX_NODES, "it has more than {MAX_NODES} nodes");
    let (mut nodes, mut operators) = (Vec::new(), Vec::new());
    for (number, step) in steps.into_iter().enumerate() {
        let name = format!("node {number}");
        nodes.push(match step {
            Step::Node(node) => NodeProto { name, ..node.clone() },
            Step::Block(found) => {
                operators.push((name.clone(), fuse(&found, kernels)?));
                let [input, output] =
                    [found.inputs, found.outputs].map(|all| all.into_iter().map(Into::into).collect());
                NodeProto { name, op_type: PLACEHOLDER.into(), input, output, ..NodeProto::default() }
            }
        });
    }
    let mut plan = tract_onnx::onnx().model_for_proto_model(&outline(model, nodes)?)?;
    for (name, operator) in operators {
        plan.node_by_name_mut(name)?.op = operator.into();
    }
    plan.into_optimized()?.into_runnable()
}

fn fuse(found: &Found<'_>, kernels: Kernels) -> Result<Fused> {
    let parameters = Parameters { found, kernels };
    Ok(match found.block {
        Block::Embeddings { epsilon } => Fused::new(Embeddings::new(&parameters, epsilon)?),
        Block::SelfAttention { epsilon } => Fused::new(SelfAttention::new(&parameters, epsilon)?),
        Block::FeedForward { epsilon } => Fused::new(FeedForward::new(&parameters, epsilon)?),
        Block::Bag => Fused::new(Bag::new(&parameters, "table")?),
        Block::Characters => Fused::new(Characters::new(&parameters)?),
        Block::Lstm { units } => Fused::new(Recurrence::new(&parameters, units)?),
        Block::BilinearAttention => Fused::new(BilinearAttention::new(&parameters)?),
        Block::Heads => Fused::new(Heads::new(&parameters)?),
    })
}

/// The model with these nodes, and with only the tensors that they read: tract copies each one that it is given.
fn outline(model: &Model, nodes: Vec<NodeProto>) -> Result<ModelProto> {
    let graph = &model.graph;
    let read: HashSet<&String> = nodes.iter().flat_map(|node| &node.input).collect();
    let tensors: Vec<_> = graph.initializer.iter().filter(|tensor| read.contains(&tensor.name)).collect();
    tensors.iter().try_for_each(|tensor| tensor.shape().map(drop))?;

    let mut known: HashSet<&String> = tensors.iter().map(|tensor| &tensor.name).collect();
    known.extend(graph.input.iter().map(|input| &input.name));
    for node in &nodes {
        ensure!(node.input.iter().all(|name| name.is_empty() || known.contains(name)), "{} lacks an input", node.name);
        ensure!(
            node.output.iter().all(|name| !name.is_empty() && known.insert(name)),
            "{} has a bad output",
            node.name
        );
    }
    ensure!(graph.output.iter().all(|output| known.contains(&output.name)), "nothing gives one of its outputs");

    let initializer = tensors.into_iter().map(Into::into).collect();
    let (input, output) = (graph.input.clone(), graph.output.clone());
    let graph = Some(GraphProto { node: nodes, initializer, input, output, ..GraphProto::default() });
    Ok(ModelProto { graph, opset_import: model.opset_import.clone(), ..ModelProto::default() })
}
