//! A result for people to read. It says what was found, and never that anything is well.

use anstyle::{AnsiColor, Style};
use tables::{SENDER, TIME};

use super::screened::Screened;
use super::terminal::{printable, printable_lines};
use schema::{DISEASE, DRUG, REACTION, SIGN, Screening, Span};

const INDENT: &str = "  ";
const ALARM: Style = AnsiColor::Red.on_default().bold().invert();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const FAINT: Style = Style::new().dimmed();

/// A heading, the message, and a line for each span. Without its colours it still says everything.
pub fn render(result: &Screened) -> String {
    let mut heading = vec![paint(Style::new().bold(), &printable(&result.id.text))];
    let sent = result.others.iter().filter(|(name, cell)| [SENDER, TIME].contains(&&**name) && !cell.text.is_empty());
    heading.extend(sent.map(|(_, cell)| paint(FAINT, &printable(&cell.text))));
    heading.extend(verdicts(&result.screening, result.unreadable_reason.as_deref()));
    heading.extend(
        result.timing.iter().map(|time| paint(FAINT, &format!("{} tokens in {} µs", time.tokens, time.micros))),
    );
    let spans = &result.screening.spans;
    let mut lines = vec![heading.join("  "), format!("{INDENT}{}", highlight(&result.text, spans))];
    let width = spans.iter().map(|span| span.label.chars().count()).max().unwrap_or(0);
    lines.extend(spans.iter().map(|span| describe(span, width)));
    lines.join("\n") + "\n\n"
}

fn verdicts(screening: &Screening, unreadable_reason: Option<&str>) -> Vec<String> {
    let mut verdicts = Vec::new();
    if screening.urgent {
        verdicts.push(paint(ALARM, &format!(" URGENT: {} ", printable(&screening.urgent_reasons.join(", ")))));
    }
    if screening.serious {
        verdicts.push(paint(ALARM, &format!(" SERIOUS: {} ", screening.serious_reasons.join(", "))));
    }
    if screening.unreadable {
        let reason = unreadable_reason.unwrap_or("the model cannot read this language or script, so a person must");
        verdicts.push(paint(WARNING, &format!("UNREADABLE: {}", printable(reason))));
    }
    let leading = screening.leading_name();
    for (name, flag) in screening.shown_flags() {
        let scored = format!("{} {:.2}", printable(name), flag.score);
        if flag.flagged {
            verdicts.push(paint(WARNING, &format!("FLAGGED {scored}")));
        } else if leading == Some(name) && !screening.unreadable {
            verdicts.push(format!("{scored}, below the threshold"));
        }
    }
    let classes = screening.classes.iter().filter(|(name, _)| *name != SIGN || !screening.urgent);
    verdicts.extend(classes.map(|(name, class)| printable(&format!("{name}: {} {:.2}", class.label, class.score))));
    verdicts
}

/// Where spans overlap, the one that begins last gives the colour.
fn highlight(text: &str, spans: &[Span]) -> String {
    let mut styled: Vec<(char, Style)> = text.chars().map(|character| (character, Style::new())).collect();
    for span in spans {
        styled[span.start..span.end].iter_mut().for_each(|(_, slot)| *slot = style(span).underline());
    }
    let runs = styled.chunk_by(|a, b| a.1 == b.1).map(|run| {
        let part: String = run.iter().map(|&(character, _)| character).collect();
        paint(run[0].1, &printable_lines(&part, INDENT))
    });
    runs.collect()
}

fn describe(span: &Span, width: usize) -> String {
    let label = paint(style(span), &format!("{:width$}", printable(&span.label)));
    let words = printable(&span.text.split_whitespace().collect::<Vec<_>>().join(" "));
    let attributes = span.attributes.iter().filter(|(_, is_true)| **is_true).map(|(name, _)| name.as_str());
    let notes: String = span
        .negated
        .then_some("denied")
        .into_iter()
        .chain(attributes)
        .map(|note| format!(" ({})", printable(note)))
        .collect();
    let concept = span.concept.as_ref().map(|concept| printable(&format!("  → {} ({})", concept.name, concept.id)));
    format!("{INDENT}{INDENT}{label}  {:.2}  {words}{notes}{}", span.score, paint(FAINT, &concept.unwrap_or_default()))
}

/// No label is green, which would read as "all is well".
fn style(span: &Span) -> Style {
    let colour = match &*span.label {
        REACTION => AnsiColor::Red,
        DRUG => AnsiColor::Cyan,
        DISEASE => AnsiColor::Magenta,
        _ => AnsiColor::Blue,
    };
    if span.negated { colour.on_default().italic() } else { colour.on_default().bold() }
}

fn paint(style: Style, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{style}{text}{style:#}") }
}
