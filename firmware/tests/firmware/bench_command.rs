use crate::program::{Folder, Run};

const ONE_ROUND: [&str; 6] = ["bench", "--model", "toy.tamiz", "--seconds", "0", "--json"];

#[test]
fn bench_reports_on_the_kernels_that_are_asked_for() {
    let report = Run::of(Folder::new().command(&ONE_ROUND).env("TAMIZ_KERNELS", "scalar")).results().remove(0);
    assert_eq!(report["kernels"], "scalar");
    assert_eq!(report["messages"], include_str!("../../src/cli/bench/messages.txt").lines().count());
    assert!(["p50_ms", "p90_ms", "p99_ms", "max_ms"].map(|key| report[key].as_f64().unwrap()).is_sorted());
}

#[test]
fn kernels_that_the_processor_lacks_are_refused_with_those_that_it_has() {
    let run = Run::of(Folder::new().command(&ONE_ROUND).env("TAMIZ_KERNELS", "abacus"));
    assert!(run.status == 1 && run.stderr.contains("can run: scalar"), "{}", run.stderr);
}
