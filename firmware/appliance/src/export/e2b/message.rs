//! The batch, and each case's message without its patient: sections N, C and H.

use std::io::{self, Write};

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};
use schema::{Qualification, Reporter};
use uuid::Uuid;

use super::hl7::{CodeList, Element, Namespace, act, code, element, entity, id, role, value, yes_or_no_information};
use super::patient;
use super::report::{Content, Report};
use crate::settings::{SenderType, Settings};

const BATCH: &str = "MCCI_IN200100UV01";
const MESSAGE: &str = "PORR_IN049016UV";

const HL7_INTERACTIONS: &str = "2.16.840.1.113883.1.6";
const HL7_TRIGGER_EVENTS: &str = "2.16.840.1.113883.1.18";
const HL7_ACTS: &str = "2.16.840.1.113883.5.4";
const COUNTRIES: &str = "1.0.3166.1.2.2";

pub fn write_batch(reports: &[Report], settings: &Settings, out: &mut dyn Write) -> io::Result<()> {
    let now = moment(Timestamp::now());
    let head = [
        id(Namespace::Batch, &Uuid::new_v4().to_string()),
        element("creationTime").set("value", &now),
        element("responseModeCode").set("code", "D"),
        interaction(BATCH),
        element("name").coded(CodeList::MessageType, 1),
    ];
    let messages = reports.iter().map(|report| message(&report.content, settings, &now));
    let tail = parties(Namespace::BatchReceiver, Namespace::BatchSender, settings);

    let mut writer = Writer::new_with_indent(out, b' ', 1);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = writer.create_element(BATCH).with_attributes([
        ("xmlns", "urn:hl7-org:v3"),
        ("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"),
        ("ITSVersion", "XML_1.0"),
    ]);
    root.write_inner_content(|writer| {
        head.into_iter().chain(messages).chain(tail).try_for_each(|part| part.write(writer))
    })?;
    writeln!(writer.get_mut())
}

/// N.2.r, and C.1.2.
fn message(report: &Content, settings: &Settings, now: &str) -> Element {
    let control = act("controlActProcess", "CACT")
        .child(element("code").set("code", "PORR_TE049016UV").set("codeSystem", HL7_TRIGGER_EVENTS))
        .child(element("effectiveTime").set("value", now))
        .child(investigation(report, settings).linked("subject", "SUBJ"));
    element(MESSAGE)
        .child(id(Namespace::Report, &report.id))
        .child(element("creationTime").set("value", now))
        .child(interaction(MESSAGE))
        .child(element("processingCode").set("code", "P"))
        .child(element("processingModeCode").set("code", "T"))
        .child(element("acceptAckCode").set("code", "AL"))
        .children(parties(Namespace::MessageReceiver, Namespace::MessageSender, settings))
        .child(control)
}

/// C.1, and the narrative.
fn investigation(report: &Content, settings: &Settings) -> Element {
    const HAS_DOCUMENTS: u8 = 1;
    const IS_EXPEDITED: u8 = 23;
    const REPORT_TYPE: u8 = 1;
    const HAS_OTHER_IDS: u8 = 2;
    const SPONTANEOUS: u8 = 1;
    const INITIAL_REPORT: u8 = 1;
    const NOT_A_REGULATOR: u8 = 2;

    let answer = |question, answer: bool| {
        let event = act("observationEvent", "OBS").child(code(CodeList::Observation, question));
        event.child(value("BL").set("value", answer)).linked("component", "COMP")
    };
    let characteristic = |kind, value: Element| {
        let characteristic = act("investigationCharacteristic", "OBS").child(code(CodeList::Characteristic, kind));
        characteristic.child(value).linked("subjectOf2", "SUBJ")
    };
    let first_sender = related(INITIAL_REPORT, [code(CodeList::FirstSender, NOT_A_REGULATOR)]);
    act("investigationEvent", "INVSTG")
        .child(id(Namespace::Report, &report.id))
        .child(id(Namespace::WorldwideCase, &report.id))
        .child(element("code").set("code", "PAT_ADV_EVNT").set("codeSystem", HL7_ACTS))
        .child(element("text").text(&report.case.narrative))
        .child(element("statusCode").set("code", "active"))
        .child(element("effectiveTime").child(element("low").set("value", report.received.strftime("%Y%m%d"))))
        .child(element("availabilityTime").set("value", moment(report.changed)))
        .child(patient::assessment(report, &settings.e2b.meddra_version).linked("component", "COMP"))
        .child(answer(HAS_DOCUMENTS, false))
        .child(answer(IS_EXPEDITED, report.case.is_serious()))
        .child(first_sender.linked("outboundRelationship", "SPRT"))
        .child(primary_source(&report.case.reporter, &settings.e2b.country))
        .child(sender(settings).linked("subjectOf1", "SUBJ"))
        .child(characteristic(REPORT_TYPE, value("CE").coded(CodeList::ReportType, SPONTANEOUS)))
        .child(characteristic(HAS_OTHER_IDS, yes_or_no_information(false)))
}

/// C.2.r. A centre that wants to know more asks the sender, so the contact is masked. So is the name of anyone but a
/// health worker, since it is often the patient's.
fn primary_source(reporter: &Reporter, country: &str) -> Element {
    const SOURCE_REPORT: u8 = 2;

    let is_professional = reporter.qualification.is_some_and(|qualification| qualification != Qualification::Consumer);
    let name = (!reporter.name.trim().is_empty()).then(|| {
        let family = element("family");
        element("name").child(if is_professional { family.text(&reporter.name) } else { family.null("MSK") })
    });
    let qualification = match reporter.qualification {
        Some(Qualification::Physician) => code(CodeList::Qualification, 1),
        Some(Qualification::Pharmacist) => code(CodeList::Qualification, 2),
        Some(Qualification::HealthWorker) => code(CodeList::Qualification, 3),
        Some(Qualification::Consumer) => code(CodeList::Qualification, 5),
        None => element("code").null("UNK"),
    };
    let country =
        entity("location", "COUNTRY").child(element("code").set("code", country).set("codeSystem", COUNTRIES));
    let person = entity("assignedPerson", "PSN")
        .child(name)
        .child(role("asQualifiedEntity", "QUAL").child(qualification))
        .child(role("asLocatedEntity", "LOCE").child(country));
    let contact = (!reporter.contact.trim().is_empty()).then(|| element("telecom").set("value", "tel:").null("MSK"));
    element("outboundRelationship")
        .set("typeCode", "SPRT")
        .child(element("priorityNumber").set("value", 1))
        .child(related(SOURCE_REPORT, contact.into_iter().chain([person])))
}

/// C.3. The outer organisation is the sender's department, which Tamiz does not know.
fn sender(Settings { site, e2b, .. }: &Settings) -> Element {
    let kind = match e2b.sender_type {
        SenderType::Company => 1,
        SenderType::HealthProfessional => 3,
        SenderType::RegionalCentre => 4,
        SenderType::Other => 6,
    };
    let organisation = entity("representedOrganization", "ORG").child(element("name").text(e2b.organisation(site)));
    let department =
        entity("representedOrganization", "ORG").child(role("assignedEntity", "ASSIGNED").child(organisation));
    authored_by([code(CodeList::SenderType, kind), department])
}

/// An earlier report of the case, with what is known of its author.
fn related(relation: u8, author: impl IntoIterator<Item = Element>) -> Element {
    let report = act("relatedInvestigation", "INVSTG").child(code(CodeList::Relation, relation));
    report.child(authored_by(author).linked("subjectOf2", "SUBJ"))
}

fn authored_by(author: impl IntoIterator<Item = Element>) -> Element {
    act("controlActEvent", "CACT").child(role("assignedEntity", "ASSIGNED").children(author).linked("author", "AUT"))
}

fn parties(receiver: Namespace, sender: Namespace, Settings { site, e2b, .. }: &Settings) -> [Element; 2] {
    let device = |namespace, identifier| entity("device", "DEV").child(id(namespace, identifier));
    [
        device(receiver, &e2b.receiver).linked("receiver", "RCV"),
        device(sender, e2b.sender(site)).linked("sender", "SND"),
    ]
}

fn interaction(name: &str) -> Element {
    element("interactionId").set("root", HL7_INTERACTIONS).set("extension", name)
}

/// The local time to the second, with its offset.
fn moment(time: Timestamp) -> String {
    ZonedDateTime::new(time, TimeZone::system()).strftime("%Y%m%d%H%M%S%z").to_string()
}
