//! A GPU against the CPU. `make test-cuda` runs it.

use host_trainer::compute::Compute;
use host_trainer::data::built_in;
use host_trainer::data::dataset::{Dataset, Datasets};
use host_trainer::recipe::Recipe;
use host_trainer::training::loss::Loss;
use host_trainer::training::optimiser::{AdamW, gradients};
use host_trainer::training::sampler::Sampler;
use host_trainer::training::{build, fit};
use tch::{Device, Kind, Tensor};

/// The losses of ten steps from the same weights on the same messages, and all the gradients of the first.
fn losses_and_gradients(recipe: &Recipe, compute: Compute) -> [Tensor; 2] {
    let rows = built_in::field_train().unwrap().into_iter().step_by(100).collect();
    let data = Datasets { train: vec![Dataset::new("field", rows)], ..Datasets::default() };
    tch::manual_seed(1);
    let mut sampler = Sampler::new(recipe, &data, compute).unwrap();
    let mut model = build::model(recipe, &data, &mut sampler, compute).unwrap().model;
    let samples = sampler.epoch(0, &model).unwrap();
    let loss = Loss::new(&recipe.training, &model.labels, &samples);
    let mut optimiser = AdamW::new(&mut model.network.weights, &recipe.training);
    let (mut losses, mut first) = (Vec::new(), Vec::new());
    for step in 0..10 {
        losses.push(fit::backward(&model, &recipe.training, &loss, &Vec::from_iter(&samples)).unwrap().0);
        if step == 0 {
            first.extend(gradients(&model.network.weights).iter().map(|(_, gradient)| gradient.reshape(-1).copy()));
        }
        optimiser.step(0.5);
    }
    [Tensor::stack(&losses, 0), Tensor::cat(&first, 0)].map(|tensor| tensor.to(Device::Cpu))
}

#[test]
#[ignore = "needs an NVIDIA card"]
fn a_gpu_finds_the_cpus_losses_and_gradients() {
    let transformer = "transformer = { layers = 4, width = 128 }";
    for network in [transformer, &format!("{transformer}\ntraining.fgm = 0.5"), "hta = { residual = true }"] {
        let recipe = Recipe::parse(network, &["training.dropout=0.0".into()]).unwrap();
        let on_cpu = losses_and_gradients(&recipe, Compute::EXACT);
        for (products, allowed) in [(Kind::Float, 1e-3), (Kind::BFloat16, 2e-2)] {
            let on_gpu = losses_and_gradients(&recipe, Compute { device: Device::Cuda(0), products });
            let errors =
                [0, 1].map(|part| ((&on_gpu[part] - &on_cpu[part]).norm() / on_cpu[part].norm()).double_value(&[]));
            println!("{network:?} in {products:?}: losses differ by {:.1e}, gradients by {:.1e}", errors[0], errors[1]);
            assert!(errors.iter().all(|&error| error < allowed));
        }
    }
}
