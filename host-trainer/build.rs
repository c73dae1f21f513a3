//! Makes the trainer find libtorch at run time, and keeps libtorch's CUDA half linked.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::env::var("DEP_TCH_LIBTORCH_LIB").expect("torch-sys names libtorch's folder");
    let folder = Path::new(&folder).canonicalize().expect("libtorch is missing; run `make setup`");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    // No symbol of it is used directly, so the linker would drop it, and the trainer would never see a GPU.
    if folder.join("libtorch_cuda.so").exists() {
        println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,-ltorch_cuda,--pop-state");
    }
}
