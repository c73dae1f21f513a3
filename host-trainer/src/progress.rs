//! Progress bars. They show on a terminal only.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar with the time left, which clears itself when dropped.
pub fn bar(task: String, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%, {eta} left {msg}");
    ProgressBar::new(length as u64)
        .with_style(style.expect("the template is valid"))
        .with_prefix(task)
        .with_finish(ProgressFinish::AndClear)
}
