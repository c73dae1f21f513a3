use fastrand::Rng;
use graph::onnx::Model;
use graph::{Architecture, HtaSizes, TransformerSizes, Weights};
use prost::Message;
use tract_onnx::prelude::*;

use super::*;

struct Problem {
    architecture: Architecture,
    weights: Weights,
}

/// Networks whose sizes are multiples of nothing.
fn problems() -> [Problem; 3] {
    let bare = HtaSizes { filters: 0, mark_width: 0, residual: false, ..HtaSizes::ODD };
    [TransformerSizes::ODD.random(1), HtaSizes::ODD.random(2), bare.random(3)]
        .map(|(architecture, weights)| Problem { architecture, weights })
}

impl Problem {
    fn graph(&self) -> Bytes {
        graph::export(&self.architecture, &self.weights).unwrap().into()
    }

    fn model(&self) -> Model {
        Model::from_bytes(self.graph()).unwrap()
    }

    fn inputs(&self, steps: usize) -> Inputs {
        let mut rng = Rng::with_seed(steps as u64);
        let widths = match self.architecture {
            Architecture::Transformer(_) => vec![None, Some(SLOTS)],
            Architecture::Hta(_) => vec![Some(WORD_PIECES), Some(SLOTS), Some(WORD_CHARACTERS)],
        };
        let input = |width: Option<usize>| {
            let ids = (0..steps * width.unwrap_or(1)).map(|_| rng.i64(0..50)).collect();
            ([1, steps].into_iter().chain(width).collect(), ids)
        };
        Inputs(widths.into_iter().map(input).collect())
    }
}

fn stock(graph: &[u8]) -> Network {
    let model = tract_onnx::onnx().model_for_read(&mut &graph[..]).unwrap();
    Network(model.into_optimized().unwrap().into_runnable().unwrap())
}

fn load(model: &Model) -> Result<Network> {
    Network::load(model.encode_to_vec().into())
}

/// The root of the mean squared difference.
fn distance(a: &Outputs, b: &Outputs) -> f32 {
    assert_eq!((a.logits.len(), a.emissions.len()), (b.logits.len(), b.emissions.len()));
    let pairs = a.logits.iter().zip(&b.logits).chain(a.emissions.iter().zip(&b.emissions));
    (pairs.map(|(a, b)| (a - b).powi(2)).sum::<f32>() / (a.logits.len() + a.emissions.len()) as f32).sqrt()
}

#[test]
fn fused_operators_agree_with_stock_tract_on_the_same_graph_and_on_the_f32_one() {
    for problem in problems() {
        let float = stock(&graph::export_float(&problem.architecture, &problem.weights).unwrap());
        let (fused, int8) = (Network::load(problem.graph()).unwrap(), stock(&problem.graph()));
        for inputs in [1, 2, 7, 12].map(|steps| problem.inputs(steps)) {
            let [ours, int8, float] = [&fused, &int8, &float].map(|network| network.run(&inputs).unwrap());
            assert!(distance(&ours, &int8) < 2e-3, "{:?}: {}", problem.architecture, distance(&ours, &int8));
            assert!(distance(&ours, &float) < 0.05, "{:?}: {}", problem.architecture, distance(&ours, &float));
        }
    }
}

#[test]
fn a_result_depends_on_neither_kernels_nor_thread_nor_the_message_before() {
    for problem in problems() {
        let inputs = problem.inputs(5);
        let twin = Network::with_kernels(problem.graph(), Kernels::SCALAR).unwrap();
        let expected = std::thread::scope(|scope| scope.spawn(|| twin.run(&inputs)).join()).unwrap().unwrap();
        for kernels in Kernels::available() {
            let network = Network::with_kernels(problem.graph(), kernels).unwrap();
            network.run(&problem.inputs(12)).unwrap();
            assert_eq!(network.run(&inputs).unwrap(), expected, "{}", kernels.name());
        }
    }
}

#[test]
fn an_operator_outside_every_block_is_refused_by_name() {
    let [problem, ..] = problems();
    let mut model = problem.model();
    model.graph.node[0].op_type = "Loop".into();
    assert!(load(&model).err().unwrap().to_string().contains("\"Loop\" is in no block"));
}

#[test]
fn states_that_double_again_and_again_are_refused_at_load() {
    let [_, problem, _] = problems();
    let mut model = problem.model();
    let mut doubling = model.graph.node.iter().rfind(|node| node.op_type == "Concat").unwrap().clone();
    doubling.input = vec![doubling.output[0].clone(); 2];
    model.graph.node.extend(vec![doubling; 70]);
    assert!(load(&model).err().unwrap().to_string().contains("too wide"));
}

#[test]
fn an_id_outside_its_table_is_an_error() {
    for problem in &problems()[..2] {
        let network = Network::load(problem.graph()).unwrap();
        for (input, id) in (0..problem.inputs(3).0.len()).flat_map(|input| [-1, 96, i64::MAX].map(|id| (input, id))) {
            let mut inputs = problem.inputs(3);
            inputs.0[input].1[1] = id;
            assert!(network.run(&inputs).unwrap_err().to_string().contains("an id is beyond"));
        }
    }
}

#[test]
fn an_empty_or_overlong_window_is_an_error() {
    let [problem, ..] = problems();
    let network = Network::load(problem.graph()).unwrap();
    for (steps, cause) in [(0, "do not fit"), (13, "fewer positions"), (MAX_STEPS + 1, "from 1 to")] {
        let error = network.run(&problem.inputs(steps)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_tensor_of_another_shape_or_type_is_refused_at_load() {
    for problem in problems() {
        let model = problem.model();
        for index in 0..model.graph.initializer.len() {
            let changes: [fn(&mut graph::onnx::Initializer); 4] = [
                |tensor| tensor.dims.push(1),
                |tensor| tensor.dims.insert(0, i64::MAX),
                |tensor| tensor.data_type = 6,
                |tensor| {
                    tensor.raw_data = tensor.raw_data.repeat(2).into();
                    tensor.dims.last_mut().into_iter().for_each(|size| *size *= 2);
                },
            ];
            for change in changes {
                let mut model = model.clone();
                change(&mut model.graph.initializer[index]);
                assert!(load(&model).is_err(), "{}", model.graph.initializer[index].name);
            }
        }
    }
}

#[test]
fn a_graph_with_a_changed_byte_runs_or_gives_one_line_without_a_panic() {
    let mut rng = Rng::with_seed(4);
    for problem in problems() {
        let (graph, inputs) = (problem.graph(), problem.inputs(4));
        for _ in 0..std::env::var("FUZZ_RUNS").map_or(100, |runs| runs.parse().unwrap()) {
            let (mut damaged, at) = (graph.to_vec(), rng.usize(..graph.len()));
            damaged[at] ^= 1 << rng.u8(..8);
            if let Err(error) = Network::load(damaged.into()).and_then(|network| network.run(&inputs)) {
                assert_eq!(error.to_string().lines().count(), 1, "byte {at}: {error}");
            }
        }
    }
}
