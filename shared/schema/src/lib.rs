//! Labels, results, records and cases as types: the one description that the engine, the trainer, the store, the export and
//! the pages use. Their JSON is a promise to users, and stored records must stay readable, so a new field needs a
//! default.
#![warn(missing_docs)]

#[cfg(feature = "records")]
mod case;
#[cfg(feature = "records")]
mod coding;
#[cfg(feature = "records")]
mod export;
mod labels;
#[cfg(feature = "records")]
mod message;
#[cfg(feature = "records")]
mod overlay;
#[cfg(feature = "records")]
mod record;
#[cfg(feature = "records")]
mod reply;
#[cfg(feature = "records")]
mod review;
mod screening;

pub use self::labels::{
    ADE, DANGER, DISEASE, DRUG, Label, NEGATED, OTHER_LANGUAGE, Place, REACTION, SERIOUS, SIGN, SUSPECT, SpanKind,
    Spans, head_names, leading_flag, stands_alone,
};
pub use self::screening::{ClassScore, Concept, FlagScore, Screening, Span};
#[cfg(feature = "records")]
pub use self::{
    case::{
        Action, AgeUnit, Case, CaseDrug, CaseFields, CaseReaction, DrugRole, MinimumElement, Outcome, PartialDate,
        Patient, Qualification, Reporter, Seriousness, Sex,
    },
    coding::Coding,
    export::{ErasedRecord, ExportHeader, ExportLine, Riders},
    message::{Answers, Channel, Damage, Findings, KeptFile, Message, Seq},
    record::{Mention, Record, Sent},
    reply::{Delivery, Reply, Sms},
    review::{Change, Edit, State, Time, Verdict},
};
