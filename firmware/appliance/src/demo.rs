//! Made-up exports of three sites, for trying headquarters out. The model really screens their messages.

use anyhow::Result;
use engine::Engine;
use jiff::{SignedDuration, Timestamp};
use schema::{Channel, ExportHeader, ExportLine, Message, Record, Time};
use uuid::Uuid;

use crate::models::LoadedModel;

const MESSAGES: &str = include_str!("demo/messages.txt");
const SITES: [&str; 3] = ["Demo North", "Demo River", "Demo South"];

/// How many messages are made from the sentences, in each language.
const COMMON: usize = 84;

/// The messages are spread over this time, and the rare ones over its end.
const PERIOD: SignedDuration = SignedDuration::from_hours(11 * 7 * 24);

/// Each site's name, and its export in JSON Lines.
pub fn exports() -> Result<Vec<(&'static str, String)>> {
    let (model, texts) = (LoadedModel::new(Engine::embedded()?, None), texts());
    let now = Timestamp::now().as_second();
    let export = |(first, site): (usize, &'static str)| {
        let own: Vec<_> = texts.iter().enumerate().skip(first).step_by(SITES.len()).collect();
        let mut header = Some(ExportHeader { site: site.into(), messages: own.len() });
        let mut lines = String::new();
        for (seq, (index, text)) in (1..).zip(own) {
            let age = PERIOD.as_secs() * (texts.len() - index) as i64 / texts.len() as i64;
            let record = Record { seq, time: Time::from_parts(now - age, false), ..screened(&model, site, text)? };
            let mut line = ExportLine::from(record);
            line.riders.export = header.take();
            lines += &(serde_json::to_string(&line)? + "\n");
        }
        Ok((site, lines))
    };
    SITES.into_iter().enumerate().map(export).collect()
}

/// Every drug with every reaction equally often, and then the messages that stand out.
fn texts() -> Vec<String> {
    let of_kind = |kind: &str| -> Vec<[&str; 2]> {
        let pair = |line: &'static str| line.strip_prefix(kind)?.strip_prefix('\t')?.split_once('\t').map(Into::into);
        MESSAGES.lines().filter_map(pair).collect()
    };
    let [sentences, drugs, reactions] = ["sentence", "drug", "reaction"].map(of_kind);
    let common = (0..2 * COMMON).map(|index| {
        let (turn, language) = (index / 2, index % 2);
        let [drug, reaction] = [&drugs, &reactions].map(|names| names[turn % names.len()][language]);
        sentences[turn / 2 % sentences.len()][language].replace("{drug}", drug).replace("{reaction}", reaction)
    });
    common.chain(of_kind("once").into_iter().flatten().map(String::from)).collect()
}

fn screened(model: &LoadedModel, site: &str, text: &str) -> Result<Record> {
    let screening = model.engine.screen(text)?;
    let (urgent, urgent_reasons) = (screening.urgent, screening.urgent_reasons.clone());
    let message = Message {
        id: Uuid::new_v4(),
        site: site.into(),
        channel: Channel::Kiosk,
        text: text.into(),
        urgent_reasons,
        predicted: Some(screening),
        ..Message::default()
    };
    // The site's staff have seen the urgent ones, so that no banner is raised.
    let model = Some(model.version.clone());
    Ok(Record { revision: 1, opened: urgent, urgent, model, score: message.score(), message, ..Record::default() })
}
