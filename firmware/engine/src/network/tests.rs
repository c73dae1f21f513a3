use fastrand::Rng;
use graph::{Architecture, HtaSizes, TransformerSizes, Weights};
use prost::Message;
use shared::inputs::{Layout, WORD_CHARACTERS, WORD_PIECES};
use shared::manifest::{Calibration, Flag, Output, Tagger};
use shared::marks::SLOTS;
use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto};

use super::fused::Fused;
use super::*;

/// The positions of a random transformer. A window may be longer.
const POSITIONS: usize = 12;

struct Problem {
    architecture: Architecture,
    weights: Weights,
}

/// Networks whose sizes are multiples of nothing.
fn problems() -> [Problem; 3] {
    let bare = HtaSizes { filters: 0, mark_width: 0, residual: false, ..HtaSizes::ODD };
    let transformer = TransformerSizes { positions: 40, ..TransformerSizes::ODD };
    [transformer.random(1), HtaSizes::ODD.random(2), bare.random(3)].map(Problem::new)
}

impl Problem {
    fn new((architecture, weights): (Architecture, Weights)) -> Self {
        Self { architecture, weights }
    }

    fn graph(&self) -> Vec<u8> {
        graph::export(&self.architecture, &self.weights).unwrap()
    }

    fn changed(&self, change: impl FnOnce(&mut GraphProto)) -> Vec<u8> {
        let mut model = ModelProto::decode(&self.graph()[..]).unwrap();
        change(model.graph.as_mut().unwrap());
        model.encode_to_vec()
    }

    fn layout(&self) -> Layout {
        if matches!(self.architecture, Architecture::Hta(_)) { Layout::Words } else { Layout::Pieces }
    }

    fn manifest(&self) -> Manifest<'static> {
        let (calibration, curve, crf) = (Calibration::NONE, Default::default(), Default::default());
        Manifest {
            text_version: shared::TEXT_VERSION,
            name: "",
            rules: Default::default(),
            layout: self.layout(),
            window: 16,
            flags: [Flag { name: "ade", output: Output::logits(0), calibration, threshold: 0.5, curve }].into(),
            classes: Default::default(),
            spans: [Tagger { name: "drug", attribute: None, output: Output::emissions(2), crf, threshold: 0.0 }].into(),
            provenance: "",
            scores: "",
        }
    }

    fn load(&self, graph: Vec<u8>) -> Result<Network, Error> {
        Network::load(graph.into(), &self.manifest(), None)
    }

    fn inputs(&self, steps: usize) -> Inputs {
        let mut rng = Rng::with_seed(steps as u64);
        let inputs: &[(&str, &[usize])] = match self.layout() {
            Layout::Pieces => &[("input_ids", &[]), ("marks", &[SLOTS])],
            Layout::Words => &[("input_ids", &[WORD_PIECES]), ("marks", &[SLOTS]), ("characters", &[WORD_CHARACTERS])],
        };
        let input = |&(name, axes): &(&'static str, &[usize])| {
            let shape = [&[1, steps], axes].concat();
            let ids = (0..shape.iter().product()).map(|_| rng.i64(0..50)).collect();
            (name, shape, ids)
        };
        Inputs(inputs.iter().map(input).collect())
    }

    /// What tract gives when it loads the graph with no help from us.
    fn reference(&self, graph: &[u8]) -> impl Fn(usize) -> Outputs {
        let plan = tract_onnx::onnx().model_for_read(&mut &graph[..]).unwrap().into_optimized().unwrap();
        let plan = plan.into_runnable().unwrap();
        move |steps| {
            let inputs = self.inputs(steps).0.into_iter();
            let outputs =
                plan.run(inputs.map(|(_, shape, ids)| Tensor::from_shape(&shape, &ids).unwrap().into()).collect());
            let values = outputs.unwrap().into_iter().map(|output| fused::values(&output).unwrap().to_vec());
            Outputs(["logits", "emissions"].map(String::from).into_iter().zip(values).collect())
        }
    }

    #[track_caller]
    fn assert_agrees(&self, network: &Network, reference: &impl Fn(usize) -> Outputs, tolerance: f32) {
        for steps in [1, 2, 7, 16] {
            let distance = distance(&network.run(&self.inputs(steps)).unwrap(), &reference(steps));
            assert!(distance < tolerance, "{:?} on {steps} steps: {distance}", self.architecture);
        }
    }
}

/// The root of the mean squared difference.
fn distance(a: &Outputs, b: &Outputs) -> f32 {
    let [a, b] = [a, b].map(|outputs| outputs.0.values().flatten().copied().collect::<Vec<f32>>());
    assert_eq!(a.len(), b.len());
    (a.iter().zip(&b).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / a.len() as f32).sqrt()
}

fn fused_operators(network: &Network) -> usize {
    network.plan.runnable.model().nodes().iter().filter(|node| node.op_is::<Fused>()).count()
}

fn node(operator: &str, inputs: &[&str], output: &str) -> NodeProto {
    let input = inputs.iter().map(|&name| name.into()).collect();
    NodeProto { op_type: operator.into(), input, output: vec![output.into()], ..Default::default() }
}

fn with_int(mut node: NodeProto, name: &str, i: i64) -> NodeProto {
    node.attribute.push(AttributeProto {
        name: name.into(),
        i,
        r#type: AttributeType::Int as i32,
        ..Default::default()
    });
    node
}

fn ints(name: &str, dims: &[i64], values: &[i64]) -> TensorProto {
    let (dims, int64_data) = (dims.into(), values.into());
    TensorProto { name: name.into(), dims, data_type: DataType::Int64 as i32, int64_data, ..Default::default() }
}

fn floats(name: &str, dims: &[i64], values: Vec<f32>) -> TensorProto {
    TensorProto { data_type: DataType::Float as i32, float_data: values, ..ints(name, dims, &[]) }
}

#[test]
fn fused_operators_agree_with_stock_tract_on_the_same_graph_and_on_the_f32_one() {
    for (problem, blocks) in problems().into_iter().zip([6, 6, 4]) {
        let network = problem.load(problem.graph()).unwrap();
        assert_eq!(fused_operators(&network), blocks);
        problem.assert_agrees(&network, &problem.reference(&problem.graph()), 2e-3);
        let float = graph::export_float(&problem.architecture, &problem.weights).unwrap();
        problem.assert_agrees(&network, &problem.reference(&float), 0.05);
        problem.assert_agrees(&problem.load(float.clone()).unwrap(), &problem.reference(&float), 1e-4);
    }
}

#[test]
fn a_block_with_one_node_more_runs_on_tract_and_the_others_stay_fused() {
    for problem in problems() {
        let fused = problem.load(problem.graph()).unwrap();
        let nodes = ModelProto::decode(&problem.graph()[..]).unwrap().graph.unwrap().node;
        for place in (0..nodes.len())
            .filter(|&place| ["Erf", "Softmax", "LSTM", "Shape", "Conv"].contains(&&*nodes[place].op_type))
        {
            let graph = problem.changed(|graph| {
                let output = std::mem::replace(&mut graph.node[place].output[0], "inner".into());
                graph.node.insert(place + 1, node("Identity", &["inner"], &output));
            });
            let network = problem.load(graph).unwrap();
            assert!((1..=fused_operators(&fused)).contains(&fused_operators(&network)));
            problem.assert_agrees(&network, &|steps| fused.run(&problem.inputs(steps)).unwrap(), 2e-3);
        }
    }
}

#[test]
fn factorised_embeddings_and_a_head_with_its_own_output_run() {
    let ([problem, ..], mut rng) = (problems(), Rng::with_seed(7));
    let mut random = |count| (0..count).map(|_| rng.f32() - 0.5).collect::<Vec<_>>();
    let graph = problem.changed(|graph| {
        graph.initializer.extend([floats("narrow", &[50, 4], random(200)), floats("widen", &[4, 21], random(84))]);
        let rows = graph.node.iter().position(|node| node.op_type == "Mul").unwrap();
        let output = graph.node[rows].output[0].clone();
        graph.node.splice(
            ..=rows,
            [node("Gather", &["narrow", "input_ids"], "rows"), node("MatMul", &["rows", "widen"], &output)],
        );
        graph.node.push(node("Neg", &["logits"], "benefit"));
    });
    problem.assert_agrees(&problem.load(graph.clone()).unwrap(), &problem.reference(&graph), 2e-3);

    let mut manifest = problem.manifest();
    let benefit = Flag { name: "benefit", output: Output { name: "benefit", column: 0 }, ..manifest.flags[0].clone() };
    manifest.flags.push(benefit).unwrap();
    let Outputs(outputs) = Network::load(graph.into(), &manifest, None).unwrap().run(&problem.inputs(3)).unwrap();
    assert_eq!(outputs["benefit"], [-outputs["logits"][0]]);
}

#[test]
fn weights_that_the_kernels_cannot_take_run_on_tract() {
    let [problem, ..] = problems();
    let graph = problem.changed(|graph| {
        graph.initializer.iter_mut().find(|tensor| tensor.name == "layers.0.up.weight").unwrap().raw_data[0] = 127;
    });
    let network = problem.load(graph.clone()).unwrap();
    assert_eq!(fused_operators(&network), 5);
    problem.assert_agrees(&network, &problem.reference(&graph), 2e-3);
}

#[test]
fn a_result_depends_on_neither_kernels_nor_thread_nor_the_message_before() {
    for problem in problems() {
        let (inputs, load) = (problem.inputs(5), |kernels| {
            Network::with_kernels(problem.graph().into(), &problem.manifest(), None, kernels)
        });
        let twin = load(Kernels::SCALAR).unwrap();
        let expected = std::thread::scope(|scope| scope.spawn(|| twin.run(&inputs)).join()).unwrap().unwrap();
        for kernels in Kernels::available() {
            let network = load(kernels).unwrap();
            network.run(&problem.inputs(12)).unwrap();
            assert_eq!(network.run(&inputs).unwrap(), expected, "{}", kernels.name());
        }
    }
}

#[test]
fn control_flow_chance_and_shapes_without_a_bound_are_refused_at_load() {
    struct Case {
        /// They give `extra`, whose sum is added to `logits`.
        nodes: Vec<NodeProto>,
        reason: &'static str,
        kind: ErrorKind,
    }
    let damaged = |nodes, reason| Case { nodes, reason, kind: ErrorKind::Damaged };
    let newer = |nodes, reason| Case { nodes, reason, kind: ErrorKind::NewerFormat };
    let doubling = |first: &str| {
        let mut nodes = vec![node("Identity", &[first], "0")];
        for step in 0..70 {
            let (input, output) = (step.to_string(), if step < 69 { (step + 1).to_string() } else { "extra".into() });
            nodes.push(with_int(node("Concat", &[&input, &input], &output), "axis", -1));
        }
        nodes
    };
    let from_ids = [
        with_int(node("ReduceMax", &["input_ids"], "top"), "keepdims", 0),
        node("Range", &["zero", "top", "one"], "extra"),
    ];
    let repeated_axis = AttributeProto {
        name: "perm".into(),
        ints: vec![1, 1],
        r#type: AttributeType::Ints as i32,
        ..Default::default()
    };
    let cases = [
        damaged(vec![node("Loop", &["one"], "extra")], "Loop is control flow"),
        damaged(vec![node("If", &["one"], "extra")], "If is control flow"),
        damaged(vec![node("Scan", &["one"], "extra")], "Scan is control flow"),
        newer(vec![node("RandomNormalLike", &["emissions"], "extra")], "operator \"RandomNormalLike\""),
        newer(vec![node("NonZero", &["emissions"], "extra")], "operator \"NonZero\""),
        newer(vec![NodeProto { domain: "com.example".into(), ..node("Relu", &["emissions"], "extra") }], "\"Relu\""),
        damaged(from_ids.into(), "unbounded"),
        damaged(vec![node("Range", &["zero", "vast", "one"], "extra")], "too large"),
        damaged(vec![node("ConstantOfShape", &["vast shape"], "extra")], "too large"),
        damaged(vec![node("Expand", &["one", "vast shape"], "extra")], "too large"),
        damaged(vec![node("Tile", &["input_ids", "vast shape"], "extra")], "too large"),
        damaged(vec![node("Tile", &["square", "vast shape"], "extra")], "too large"),
        damaged(vec![node("Pad", &["square", "vast pads"], "extra")], "too large"),
        damaged(
            vec![NodeProto { attribute: vec![repeated_axis], ..node("Transpose", &["square"], "extra") }],
            "each axis",
        ),
        damaged(vec![node("GatherND", &["emissions", "one"], "extra")], "malformed"),
        damaged(doubling("emissions"), "too large"),
        damaged(doubling("square"), "too large"),
        damaged(vec![node("Relu", &["nowhere"], "extra")], "nothing gives its value \"nowhere\""),
        damaged(vec![node("Relu", &["extra"], "extra")], "oop"),
        damaged(vec![node("Identity", &["one"], "extra"); limits::MAX_NODES], "more than 4096 nodes"),
    ];
    let [problem, ..] = problems();
    for Case { nodes, reason, kind } in cases {
        let graph = problem.changed(|graph| {
            let constants = [("zero", 0), ("one", 1), ("vast", 1 << 40)].map(|(name, value)| ints(name, &[], &[value]));
            graph.initializer.extend(constants);
            graph.initializer.extend([ints("vast shape", &[2], &[1 << 20; 2]), ints("vast pads", &[4], &[1 << 20; 4])]);
            graph.initializer.push(floats("square", &[1, 1], vec![1.0]));
            graph.node.iter_mut().flat_map(|node| &mut node.output).find(|name| *name == "logits").unwrap().push('0');
            graph.node.extend(nodes);
            graph.node.push(with_int(node("Cast", &["extra"], "floats"), "to", DataType::Float as i64));
            graph.node.push(with_int(node("ReduceSum", &["floats"], "sum"), "keepdims", 0));
            graph.node.push(node("Add", &["logits0", "sum"], "logits"));
        });
        let error = problem.load(graph).err().expect(reason);
        assert!(error.to_string().contains(reason) && error.kind() == kind, "{reason}: {error}");
    }
}

#[test]
fn an_input_that_the_engine_cannot_give_is_refused_with_those_that_it_can() {
    let [problem, ..] = problems();
    let graph = problem.changed(|graph| {
        let readers = graph.node.iter_mut().flat_map(|node| &mut node.input);
        readers
            .chain([&mut graph.input[1].name])
            .filter(|name| *name == "marks")
            .for_each(|name| *name = "mask".into());
    });
    let error = problem.load(graph).err().unwrap().to_string();
    assert!(error.contains("the input \"mask\", and Tamiz gives only input_ids, marks"), "{error}");

    let [_, words, _] = problems();
    assert!(words.load(problem.graph()).err().unwrap().to_string().contains("input_ids must be [1, tokens, 6]"));
}

#[test]
fn an_id_outside_its_table_is_an_error() {
    for problem in &problems()[..2] {
        let network = problem.load(problem.graph()).unwrap();
        for (input, id) in (0..problem.inputs(3).0.len()).flat_map(|input| [-1, 96, i64::MAX].map(|id| (input, id))) {
            let mut inputs = problem.inputs(3);
            inputs.0[input].2[1] = id;
            assert!(network.run(&inputs).unwrap_err().to_string().contains("an id is beyond"));
        }
    }
}

#[test]
fn an_empty_or_overlong_window_is_an_error() {
    let problem = Problem::new(TransformerSizes { positions: POSITIONS, ..TransformerSizes::ODD }.random(1));
    let network = problem.load(problem.graph()).unwrap();
    for (steps, cause) in [(0, "from 1 to"), (POSITIONS + 1, "fewer positions"), (MAX_STEPS + 1, "from 1 to")] {
        let error = network.run(&problem.inputs(steps)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_tensor_whose_shape_or_type_belies_its_data_is_refused_at_load() {
    let changes: [fn(&mut TensorProto); 3] = [
        |tensor| tensor.dims.insert(0, i64::MAX),
        |tensor| tensor.dims.push(2),
        |tensor| tensor.data_type = DataType::Float16 as i32,
    ];
    for problem in problems() {
        for index in 0..ModelProto::decode(&problem.graph()[..]).unwrap().graph.unwrap().initializer.len() {
            for change in changes {
                assert!(
                    problem.load(problem.changed(|graph| change(&mut graph.initializer[index]))).is_err(),
                    "{index}"
                );
            }
        }
    }
}

#[test]
fn a_graph_with_a_changed_byte_runs_or_gives_one_line() {
    let mut rng = Rng::with_seed(4);
    for problem in problems() {
        let (graph, inputs) = (problem.graph(), problem.inputs(4));
        for _ in 0..40 {
            let (mut damaged, at) = (graph.clone(), rng.usize(..graph.len()));
            damaged[at] ^= 1 << rng.u8(..8);
            if let Err(error) = problem.load(damaged).and_then(|network| network.run(&inputs)) {
                assert_eq!(error.to_string().lines().count(), 1, "byte {at}: {error}");
            }
        }
    }
}

#[test]
fn a_graph_that_tract_would_optimise_for_ever_ends_in_an_error() {
    let problem = Problem::new(HtaSizes::ODD.random(2));
    let graph = problem.changed(|graph| {
        let is_chosen = |node: &&mut NodeProto| node.output[0] == "attention.BilinearAttention/Transpose_36_0";
        graph.node.iter_mut().find(is_chosen).unwrap().op_type = "Flatten".into();
    });
    let result = problem.load(graph).and_then(|network| network.run(&problem.inputs(3)));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Damaged);
}
