//! The trainer, through its library and its commands. Most tests run on tiny networks and made-up rows.

mod attributes;
mod continuing;
mod cuda;
mod devices;
mod distilling;
mod downloads;
mod encoders;
mod hta;
mod linking;
mod model_card;
mod own_data;
mod packing;
mod released;
mod runs;
mod shared_tasks;
mod techniques;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use corpus::Example;
use engine::Engine;
use tempfile::TempDir;

const DRUGS: [&str; 6] = ["aspirin", "metformin", "Zoloft", "lisinopril", "warfarin", "insulin"];
const HARMS: [&str; 5] = ["a rash", "nausea", "leg cramps", "headaches", "a dry cough"];
const DAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// A network that learns the made-up rows in a second.
const TINY: &str = "
    transformer = { layers = 1, width = 32 }
    training = { epochs = 4, batch = 8, learning_rate = 3e-3, head_learning_rate = 1e-2 }
";

/// The tiny network has no upper layers to train, and needs larger steps than a pretrained one.
const TINY_STEPS: &str =
    "--set training.freeze=[] --set training.learning_rate=3e-3 --set training.head_learning_rate=1e-2";

/// Up to 210 distinct rows. One in three reports a side effect, and has its span.
fn made_up(count: usize) -> Vec<Example> {
    let row = |number: usize| {
        let (drug, harm, day) = (DRUGS[number / 35 % 6], HARMS[number % 5], DAYS[number % 7]);
        let reports = number.is_multiple_of(3);
        let (start, end) = if reports {
            (format!("On {day} {drug} gave me "), "")
        } else {
            (format!("On {day} {drug} cured "), " at last")
        };
        let spans = Vec::from_iter(reports.then_some((start.len(), start.len() + harm.len())));
        let row = serde_json::json!({
            "id": (1000 + number).to_string(),
            "text": format!("{start}{harm}{end}"),
            "labels": {"ade": reports},
            "spans": {"reaction": spans},
        });
        serde_json::from_value(row).unwrap()
    };
    (0..count).map(|number| row(number * 11 % 210)).collect()
}

/// A temporary folder that commands run in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder with `train.jsonl`, `dev.jsonl`, and `recipe.toml`, which begins with `settings`.
    fn with_recipe(settings: &str) -> Self {
        let (folder, rows) = (Self::new(), made_up(150));
        folder.write_rows("train.jsonl", &rows[..120]);
        folder.write_rows("dev.jsonl", &rows[120..]);
        folder.write(
            "recipe.toml",
            format!("train = [{{ path = 'train.jsonl' }}]\ndev = [{{ path = 'dev.jsonl' }}]\n{settings}"),
        );
        folder
    }

    /// A folder with the run `released`, which version 0.1.0 of the trainer wrote. Its bundle is of format 1.
    fn with_released_run() -> Self {
        let folder = Self::new();
        std::os::unix::fs::symlink(repository().join("host-trainer/tests/trainer/released"), folder.path("released"))
            .unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn write_rows(&self, name: &str, rows: &[Example]) {
        self.write(name, rows.iter().map(|row| serde_json::to_string(row).unwrap() + "\n").collect::<String>());
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn engine(&self, bundle: &str) -> Engine {
        Engine::open(&self.path(bundle)).unwrap()
    }

    /// The trainer with these arguments, separated by spaces. It sees no GPU.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tamiz-trainer"));
        command.args(arguments.split_whitespace()).args(["--threads", "1", "--precision", "f32"]);
        command.current_dir(&self.0).env("CUDA_VISIBLE_DEVICES", "");
        command
    }

    /// The standard output and error of a command that must succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let [out, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{arguments} failed:\n{said}");
        (out, said)
    }

    /// The standard error of a command that must fail without a panic.
    #[track_caller]
    fn refusal(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}:\n{said}");
        said
    }

    /// What `model` makes of the rows of `file`.
    #[track_caller]
    fn predict(&self, model: &str, file: &str) -> Vec<Example> {
        let (out, _) = self.run(&format!("predict {model} {file}"));
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The share of the dev rows whose flag and spans `model` gets wholly right.
    #[track_caller]
    fn accuracy(&self, model: &str) -> f64 {
        let gold = corpus::read(self.path("dev.jsonl"), &Default::default()).unwrap();
        let given = self.predict(model, "dev.jsonl");
        let is_right = |(gold, given): &(&Example, &Example)| {
            gold.flag("ade") == given.flag("ade")
                && gold.spans.get(&"reaction".into()) == given.spans.get(&"reaction".into())
        };
        gold.iter().zip(&given).filter(is_right).count() as f64 / gold.len() as f64
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
