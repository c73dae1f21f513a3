//! Builds tract's plan for a graph: our operator for each block, and tract's own for the concatenations between them.
//!
//! The trainer writes no other node, and any other is refused. tract's full set of ONNX operators would double the
//! size of the program, and would let a hostile graph loop or allocate without bound.

use graph::onnx::{Dimension, Model, Node, ValueInfo};
use graph::{Block, Found, Step};
use kernels::Kernels;
use tract_core::internal::*;
use tract_core::ops::array::TypedConcat;

use super::embeddings::{Bag, Characters, Embeddings};
use super::heads::Heads;
use super::hta::{BilinearAttention, Recurrence};
use super::operator::Fused;
use super::parameters::Parameters;
use super::transformer::{FeedForward, SelfAttention};

/// The most operators, and the most values that they give for one step. BERT-large would need 50 and about 50,000.
const MAX_OPERATORS: usize = 128;
const MAX_TOTAL_WIDTH: i64 = 1 << 16;

pub fn build(model: &Model, kernels: Kernels) -> TractResult<Arc<TypedRunnableModel>> {
    let (mut plan, mut outlets, mut total_width) = (TypedModel::default(), HashMap::new(), 0);
    ensure!(model.graph.input.len() <= 3, "it has more than three inputs");
    for (number, input) in model.graph.input.iter().enumerate() {
        let shape = shape(input, &plan.symbols.sym("tokens")).context("one of its inputs has no shape")?;
        outlets.insert(input.name.as_str(), plan.add_source(format!("input {number}"), i64::fact(shape))?);
    }
    let outlet = |outlets: &HashMap<&str, OutletId>, name: &str| {
        outlets.get(name).copied().with_context(|| format!("nothing gives its value {name:?}"))
    };
    for (number, step) in graph::recognise(model).enumerate() {
        ensure!(number < MAX_OPERATORS, "it has more than {MAX_OPERATORS} blocks");
        let (operator, inputs, outputs): (Box<dyn TypedOp>, _, _) = match step {
            Step::Block(found) => (fuse(&found, kernels)?.into(), found.inputs, found.outputs),
            Step::Node(node) => (concatenation(node)?.into(), names(&node.input), names(&node.output)),
        };
        let inputs = inputs.iter().map(|name| outlet(&outlets, name)).collect::<TractResult<Vec<_>>>()?;
        if operator.as_op().is::<TypedConcat>() {
            let is_states =
                |&input| plan.outlet_fact(input).is_ok_and(|fact| fact.rank() == 3 && fact.datum_type.is_float());
            ensure!(!inputs.is_empty() && inputs.iter().all(is_states), "it concatenates something other than states");
        }
        for (name, wire) in outputs.into_iter().zip(plan.wire_node(format!("step {number}"), operator, &inputs)?) {
            total_width += plan.outlet_fact(wire)?.shape.last().map_or(Ok(0), TDim::to_i64)?;
            ensure!(total_width <= MAX_TOTAL_WIDTH, "its states are too wide");
            outlets.insert(name, wire);
        }
    }
    let [logits, emissions] = &model.graph.output[..] else { bail!("it does not have two outputs") };
    plan.select_output_outlets(&[outlet(&outlets, &logits.name)?, outlet(&outlets, &emissions.name)?])?;
    TypedRunnableModel::new(plan)
}

fn fuse(found: &Found<'_>, kernels: Kernels) -> TractResult<Fused> {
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

fn concatenation(node: &Node) -> TractResult<TypedConcat> {
    let along_states = matches!(&node.attribute[..], [axis] if axis.name == "axis" && axis.i == 2);
    ensure!(
        node.op_type == "Concat" && along_states,
        "its operator {:?} is in no block that this version knows",
        node.op_type
    );
    Ok(TypedConcat::new(2))
}

fn names(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

fn shape(input: &ValueInfo, tokens: &Symbol) -> Option<TVec<TDim>> {
    let sizes = input.r#type.tensor_type.shape.as_ref()?.dim.iter().map(|size| match size {
        Dimension { dim_value: Some(size), .. } => u16::try_from(*size).ok().map(|size| usize::from(size).into()),
        Dimension { dim_param, .. } => dim_param.as_ref().map(|_| tokens.into()),
    });
    sizes.collect()
}
