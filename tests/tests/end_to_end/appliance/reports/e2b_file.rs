//! Reads an E2B file with `xmllint`, and holds it against ICH's schemas and table where `../shared` has them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use end_to_end::{root, stdout};
use tempfile::TempDir;

/// The elements that ICH requires on a condition which each of Tamiz's reports meets.
const ALSO_REQUIRED: [&str; 5] = ["C.2.r.3", "C.2.r.4", "C.2.r.5", "C.3.2", "D.7.2"];

const CASES: &str = "/MCCI_IN200100UV01/PORR_IN049016UV";
pub const REACTIONS: &str = "//subjectOf2/observation[code/@code='29']";
pub const DRUGS: &str = "//organizer[code/@code='4']/component/substanceAdministration";

pub struct E2bFile {
    pub xml: String,
    folder: TempDir,
}

/// A row of the table of elements.
struct Rule {
    number: String,
    most_characters: Option<usize>,
    is_required: bool,
    null_flavours: Vec<String>,
    value_path: String,
    null_path: String,
}

impl E2bFile {
    pub fn new(xml: String) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("file.xml"), &xml).unwrap();
        // The table's XPaths know no namespaces.
        let bare = xml.replacen(r#" xmlns="urn:hl7-org:v3""#, "", 1).replace("xsi:type", "type");
        fs::write(folder.path().join("bare.xml"), bare).unwrap();
        Self { xml, folder }
    }

    /// The text of the first thing that an XPath finds.
    pub fn text(&self, path: &str) -> String {
        let expression = format!("string({})", path.replace("xsi:type", "type"));
        let text =
            stdout(Command::new("xmllint").args(["--xpath", &expression]).arg(self.folder.path().join("bare.xml")));
        text.strip_suffix('\n').unwrap_or(&text).into()
    }

    pub fn count(&self, path: &str) -> usize {
        self.text(&format!("count({path})")).parse().unwrap()
    }

    /// The text of each thing that an XPath finds below the file's case of this place, from 1.
    pub fn in_case(&self, place: usize, path: &str) -> Vec<String> {
        let path = format!("({CASES}[{place}]{path})");
        (1..=self.count(&path)).map(|index| self.text(&format!("{path}[{index}]"))).collect()
    }

    pub fn ids(&self) -> Vec<String> {
        (1..=self.count(CASES)).flat_map(|place| self.in_case(place, "/id/@extension")).collect()
    }

    /// Asserts that it is valid, that each case has every required element, and that some case has each of `optional`.
    pub fn check_against_standard(&self, optional: &[&str]) {
        let Some(standard) = self.unpack_standard() else {
            return eprintln!("../shared has no E2B schemas to check by");
        };
        let schema = standard.join("schemas/multicacheschemas/MCCI_IN200100UV01.xsd");
        let mut xmllint = Command::new("xmllint");
        stdout(xmllint.args(["--nonet", "--noout", "--schema"]).arg(schema).arg(self.folder.path().join("file.xml")));

        let rules = rules(&standard.join("icsr_data_elements.csv"));
        let required: Vec<_> = rules.iter().filter(|rule| rule.is_required).collect();
        assert!(required.len() > 35, "the table was not read whole");
        for place in 1..=self.count(CASES) {
            let reactions = self.in_case(place, &format!("{REACTIONS}/id/@root"));
            let drugs = self.in_case(place, &format!("{DRUGS}/id/@root"));
            for rule in &required {
                let rows = match &rule.number[..1] {
                    "E" => &reactions[..],
                    "G" => &drugs[..],
                    _ => &drugs[..1],
                };
                assert!(!rows.is_empty());
                (1..).zip(rows).for_each(|(row, id)| self.check_required(rule, place, row, id));
            }
        }
        for number in optional {
            let rule = rules.iter().find(|rule| rule.number == *number).unwrap();
            let anywhere =
                ["[r]", "[i]", "[k]"].iter().fold(rule.value_path.clone(), |path, index| path.replace(index, ""));
            assert!(self.count(&anywhere) > 0, "{number} is not where the table says");
        }
    }

    /// `row` and `id` are those of a reaction or a drug.
    fn check_required(&self, rule: &Rule, place: usize, row: usize, id: &str) {
        let find = |path: &str| {
            let path =
                path.replacen("PORR_IN049016UV[r]", &format!("PORR_IN049016UV[{place}]"), 1).replace("[r]", "[1]");
            let row = format!("[{row}]");
            self.text(&path.replace("[i]", &row).replace("[k]", &row).replace("UUID of k-th drug", id))
        };
        let (value, number) = (find(&rule.value_path), &rule.number);
        if value.is_empty() {
            let is_excused = !rule.null_path.is_empty() && rule.null_flavours.contains(&find(&rule.null_path));
            assert!(is_excused, "case {place} lacks {number}");
        }
        assert!(rule.most_characters.is_none_or(|most| value.chars().count() <= most), "{number} is too long");
    }

    fn unpack_standard(&self) -> Option<PathBuf> {
        let archive = Some(root().join("../shared/data/e2b_r3.tar.gz")).filter(|archive| archive.exists())?;
        stdout(Command::new("tar").arg("-xzf").arg(archive).arg("-C").arg(self.folder.path()));
        Some(self.folder.path().join("e2b_r3"))
    }
}

/// ICH's rows. The table's second line names its columns.
fn rules(table: &Path) -> Vec<Rule> {
    let rows: Vec<_> = csv::Reader::from_path(table).unwrap().into_records().map(Result::unwrap).collect();
    let column = |name: &str| rows[0].iter().position(|heading| heading == name).unwrap();
    let rule = |row: &csv::StringRecord| {
        let cell = |name| row[column(name)].trim();
        let flavours = ["NI", "MSK", "UNK", "NA", "ASKU", "NASK"].into_iter().filter(|flavour| cell(flavour) == "Yes");
        Rule {
            number: cell("DATA ELEMENT NUMBER").into(),
            most_characters: cell("MAX LENGTH").parse().ok(),
            is_required: cell("CONFORMANCE") == "Required" || ALSO_REQUIRED.contains(&cell("DATA ELEMENT NUMBER")),
            null_flavours: flavours.map(String::from).collect(),
            value_path: cell("Value").into(),
            null_path: cell("Null").into(),
        }
    };
    rows.iter().filter(|row| row[0].trim() == "ICH").map(rule).collect()
}
