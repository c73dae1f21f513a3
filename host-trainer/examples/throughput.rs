//! Times training steps on one thread, with a GPU if there is one. It prints the speed with the batches, for
//! `peers/throughput.py`.

use anyhow::Result;
use fastrand::Rng;
use host_trainer::compute::{Compute, ComputeOptions};
use host_trainer::data::built_in;
use host_trainer::data::dataset::{Dataset, Datasets};
use host_trainer::networks::batch::group;
use host_trainer::recipe::Recipe;
use host_trainer::training::loss::{Loss, Sample};
use host_trainer::training::optimiser::AdamW;
use host_trainer::training::sampler::Sampler;
use host_trainer::training::{build, fit};
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value, json};
use tch::{Cuda, Device, Kind};

const ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";

fn main() -> Result<()> {
    let options = ComputeOptions { threads: Some(1), ..ComputeOptions::default() };
    let (compute, recipe) = (Compute::new(options)?, format!("transformer.encoder = '{ENCODER}'\ntraining.batch = 32"));
    let (recipe, mut rows) = (Recipe::parse(&recipe, &[])?, built_in::train()?);
    rows.retain(|row| row.lang.as_deref() == Some("en"));
    rows.iter_mut().for_each(|row| row.spans.clear());
    let data = Datasets { train: vec![Dataset::new("written", rows)], ..Datasets::default() };
    let mut sampler = Sampler::new(&recipe, &data, compute)?;
    let mut model = build::model(&recipe, &data, &mut sampler, compute)?.model;
    let samples = sampler.epoch(0, &model)?;
    let loss = Loss::new(&recipe.training, &model.labels, &samples);
    let mut optimiser = AdamW::new(&mut model.network.weights, &recipe.training);

    let (warm_up, steps) = if compute.device.is_cuda() { (30, 120) } else { (3, 40) };
    let messages = samples.iter().map(|sample| &sample.message);
    let groups = group(messages, recipe.training.limit(), Some(&mut Rng::with_seed(1)));
    let batches: Vec<Vec<&Sample>> =
        groups[..warm_up + steps].iter().map(|group| group.iter().map(|&index| &samples[index]).collect()).collect();
    let (mut started, mut tokens) = (0.0, 0);
    for (step, batch) in batches.iter().enumerate() {
        if step == warm_up {
            (started, tokens) = (seconds(compute.device), 0);
        }
        tokens += fit::backward(&model, &recipe.training, &loss, batch)?.1;
        optimiser.step(0.5);
    }
    let speed = tokens as f64 / (seconds(compute.device) - started);

    let describe = |batch: &Vec<&Sample>| -> Result<Value> {
        let ids = Vec::<Vec<i64>>::try_from(model.batch(batch.iter().map(|sample| &sample.message)).ids)?;
        let labels: Vec<_> = batch.iter().flat_map(|sample| sample.targets.chances.values()).collect();
        Ok(json!({"ids": ids, "labels": labels}))
    };
    let (batches, bf16) = (batches.iter().map(describe).collect::<Result<Vec<_>>>()?, compute.products != Kind::Float);
    let run = json!({
        "encoder": ENCODER,
        "device": if compute.device.is_cuda() { "cuda" } else { "cpu" },
        "bf16": bf16,
        "warm_up": warm_up,
        "tokens_each_second": speed,
        "batches": batches,
    });
    println!("{run}");
    Ok(())
}

/// The process's CPU time, or for a GPU the wall's time once its work is done.
fn seconds(device: Device) -> f64 {
    let time = if let Device::Cuda(index) = device {
        Cuda::synchronize(index as i64);
        clock_gettime(ClockId::Monotonic)
    } else {
        clock_gettime(ClockId::ProcessCPUTime)
    };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}
