//! `tamiz._native`, the compiled part of the Python package. Its types are in `tamiz/_native.pyi`.

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    use std::path::PathBuf;

    use engine::{DangerSigns, Engine, Error, ErrorKind, Screening};
    use pyo3::exceptions::{PyOSError, PyValueError};
    use pyo3::prelude::*;
    use schema::{SIGN, SpanKind};
    use serde::Serialize;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    const MISSING: &str = "the message is missing, so nothing was screened";

    /// A loaded engine.
    #[pyclass(frozen, name = "Engine", module = "tamiz._native")]
    struct NativeEngine(Engine);

    /// A bundle's bytes, or its file.
    #[derive(FromPyObject)]
    enum Bundle {
        Bytes(pyo3::pybacked::PyBackedBytes),
        File(PathBuf),
    }

    /// A result without its `id` and `text`.
    #[derive(Serialize)]
    struct Findings {
        #[serde(flatten)]
        screening: Screening,
        #[serde(skip_serializing_if = "Option::is_none")]
        unreadable_reason: Option<String>,
    }

    #[pymethods]
    impl NativeEngine {
        #[new]
        fn new(
            py: Python<'_>,
            bundle: Option<Bundle>,
            signs: Option<&str>,
            terms: Option<&str>,
            recall: Option<f32>,
        ) -> PyResult<Self> {
            py.detach(|| {
                let loaded = match bundle {
                    None => Engine::embedded(),
                    Some(Bundle::Bytes(bytes)) => Engine::from_bytes(bytes.to_vec()),
                    Some(Bundle::File(path)) => Engine::open(&path),
                };
                let mut engine = loaded.map_err(exception)?;
                if let Some(recall) = recall {
                    engine.aim_for_recall(recall).map_err(exception)?;
                }
                if let Some(text) = signs {
                    let mut signs = DangerSigns::builtin();
                    signs.extend("the site's danger signs", text).map_err(value_error)?;
                    engine = engine.with_danger_signs(signs);
                }
                let mistakes = engine.add_terms("terms", terms.unwrap_or_default());
                if mistakes.is_empty() { Ok(Self(engine)) } else { Err(value_error(mistakes.join("\n"))) }
            })
        }

        /// Screens the texts on this thread, without the GIL. The answer is a JSON array, so that each score has the
        /// digits that the command writes.
        fn screen(&self, py: Python<'_>, texts: Vec<Option<String>>) -> String {
            py.detach(|| {
                let findings: Vec<Findings> = texts.iter().map(|text| self.findings(text.as_deref())).collect();
                serde_json::to_string(&findings).expect("a result has only strings as keys")
            })
        }

        /// The bundle's bytes.
        fn bundle(&self) -> &[u8] {
            self.0.bytes()
        }

        /// The flags that are answers by themselves.
        fn flags(&self) -> Vec<&str> {
            self.0.manifest().flags.iter().map(|flag| flag.name).filter(|name| schema::stands_alone(name)).collect()
        }

        /// The classes that are answers by themselves.
        fn classes(&self) -> Vec<&str> {
            self.0.manifest().classes.iter().map(|class| class.name).filter(|&name| name != SIGN).collect()
        }

        /// The name, label and attribute of each kind of span that is not denied.
        fn span_kinds(&self) -> Vec<(String, String, Option<String>)> {
            let kinds = self.0.manifest().spans.iter().map(SpanKind::from).filter(|kind| !kind.is_negated());
            kinds.map(|kind| (kind.to_string(), kind.label, kind.attribute)).collect()
        }
    }

    impl NativeEngine {
        fn findings(&self, text: Option<&str>) -> Findings {
            let Some(text) = text else {
                let screening = Screening { unreadable: true, ..Screening::default() };
                return Findings { screening, unreadable_reason: Some(MISSING.into()) };
            };
            let (screening, error) = self.0.screen_or_fall_back(text);
            Findings { screening, unreadable_reason: error.map(|error| error.to_string()) }
        }
    }

    /// The text of a site's file of danger signs, once it has passed the command's checks.
    #[pyfunction]
    fn read_danger_signs(path: PathBuf) -> PyResult<String> {
        DangerSigns::open(&path).and_then(|_| tables::read_to_string(&path)).map_err(value_error)
    }

    /// The text of a site's file of terms, as the command reads it.
    #[pyfunction]
    fn read_terms(path: PathBuf) -> PyResult<String> {
        tables::read_to_string(&path).map_err(value_error)
    }

    /// Whether a flag is an answer by itself.
    #[pyfunction]
    fn stands_alone(flag: &str) -> bool {
        schema::stands_alone(flag)
    }

    /// The flag whose score orders the queue.
    #[pyfunction]
    fn leading_flag(flags: Vec<String>) -> Option<String> {
        schema::leading_flag(flags.iter().map(String::as_str)).map(String::from)
    }

    /// The cores that this process may use, within its container's quota.
    #[pyfunction]
    fn cores() -> usize {
        engine::cores()
    }

    fn exception(error: Error) -> PyErr {
        match error.kind() {
            ErrorKind::CannotRead => PyOSError::new_err(error.to_string()),
            _ => value_error(error),
        }
    }

    fn value_error(error: impl std::fmt::Display) -> PyErr {
        PyValueError::new_err(format!("{error:#}"))
    }
}
