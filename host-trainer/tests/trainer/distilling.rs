//! Students that see no gold label.

use corpus::Example;

use crate::{Folder, TINY, made_up};

#[test]
fn a_student_of_another_kind_learns_flags_and_spans_from_an_ensemble_alone() {
    let folder = Folder::with_recipe(&format!("members = [{{}}, {{ text.rules.keep_spelling = true }}]\n{TINY}"));
    folder.run("train recipe.toml --out teacher");
    assert!(!folder.path("teacher/member-2/model.tamiz").exists());

    let bare = made_up(120).into_iter().map(|row| Example { text: row.text, ..Example::default() });
    folder.write_rows("bare.jsonl", &Vec::from_iter(bare));
    let student = "
        train = [{ path = 'bare.jsonl', teacher = 'teacher' }]
        dev = [{ path = 'dev.jsonl' }]
        hta = { filters = 16, word_width = 16, units = 16, heads = 1, residual = true }
        training = { epochs = 6, batch = 8, learning_rate = 1e-2, head_learning_rate = 1e-2 }
    ";
    folder.write("student.toml", student);
    folder.run("train student.toml --out student");
    assert!(folder.accuracy("student/model.tamiz") > 0.9);
}
