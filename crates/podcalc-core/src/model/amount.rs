//! One quantity in the input, with its place, its spelling and its origin.

use podcalc_yaml::{Data, Diagnostic, Markup, Span, code, markup, quoted};

use super::Name;
use super::field::Field;
use crate::quantity::{self, CPU, ParseError, Quantity, parse_quantity};

#[derive(Clone, Debug)]
pub struct Amount {
    pub quantity: Quantity,
    pub span: Span,
    pub origin: Origin,
    /// It is written as null, which is 0 in a whole object, and deletes the amount in a patch.
    pub is_null: bool,
    /// `None` if the text is the canonical spelling.
    spelling: Option<Spelling>,
}

#[derive(Clone, Debug)]
struct Spelling {
    typed: Name,
    /// The API server keeps it, and does not make it canonical.
    is_stored: bool,
}

/// How an amount came to be where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The input states it there.
    Manifest,
    /// A missing request, copied from the limit.
    Limit,
    /// A missing pod-level amount, taken from the containers' total.
    Containers,
    /// What a resized pod's status says that it has.
    Status,
    RuntimeClass,
    /// What an operator gives a container whose custom resource leaves the amount out.
    OperatorDefault,
    /// An operator works it out from the place that it points at, or copies it from there.
    Operator,
    LimitRange,
    /// What a stock install of a webhook gives the container that it injects.
    InjectorDefault,
    /// An annotation sets it for an injected container.
    Annotation,
    /// Autopilot sets or raises it.
    Platform,
    /// Added by the controller of a custom resource.
    Injected,
}

impl Amount {
    pub fn new(quantity: Quantity, span: Span, origin: Origin) -> Self {
        Self { quantity, span, origin, is_null: false, spelling: None }
    }

    pub fn with_origin(&self, origin: Origin) -> Self {
        Self { origin, ..self.clone() }
    }

    /// The spelling that the API server stores, and quotes in its messages.
    pub fn stored(&self) -> String {
        match &self.spelling {
            Some(spelling) if spelling.is_stored => spelling.typed.to_string(),
            _ => self.quantity.to_string(),
        }
    }

    /// The spelling in the input.
    pub fn typed(&self) -> String {
        match &self.spelling {
            Some(spelling) => spelling.typed.to_string(),
            None => self.quantity.to_string(),
        }
    }

    /// `resource` only chooses the examples and the suggestions in a hint.
    pub(super) fn read(field: Field<'_>, resource: &str) -> Option<Self> {
        let text = quantity_text(field, resource)?;
        let amount = Self::try_parse(text, field.span(), Origin::Manifest);
        let amount = amount.map_err(|error| field.report(not_a_quantity(field.span(), resource, text, error))).ok()?;
        Some(Self { is_null: field.is_null(), ..amount })
    }

    pub fn parse(text: &str, span: Span, origin: Origin) -> Option<Self> {
        Self::try_parse(text, span, origin).ok()
    }

    fn try_parse(text: &str, span: Span, origin: Origin) -> Result<Self, ParseError> {
        let parsed = parse_quantity(text)?;
        let mut amount = Self::new(parsed.quantity, span, origin);
        if parsed.quantity.to_string() != text {
            amount.spelling = Some(Spelling { typed: text.into(), is_stored: parsed.stored_as_typed });
        }
        Ok(amount)
    }
}

/// The text that the API server hands to `ParseQuantity`.
///
/// Upstream: `Quantity.UnmarshalJSON` in `k8s.io/apimachinery/pkg/api/resource/quantity.go`.
fn quantity_text<'f>(field: Field<'f>, resource: &str) -> Option<&'f str> {
    match field.data()? {
        Data::Null => Some("0"),
        Data::Number { json, typed } => {
            if is_changed_by_octal(typed, json) {
                let message = markup!["YAML reads ", quoted(typed), " as an octal number, so this is ", json, "."];
                field.report(Diagnostic::warning(field.span(), message).hint("Remove the leading zero."));
            }
            Some(json)
        }
        Data::Text(text) => {
            // The API server trims the JSON text, in which a tab or a line break is an escape and stays.
            let trimmed = text.trim_matches(|c: char| c.is_whitespace() && !c.is_control());
            Some(field.without_curly_quotes(trimmed))
        }
        _ => field.wrong_type("a quantity", markup!["Write an amount such as ", examples(resource), "."]),
    }
}

fn is_changed_by_octal(typed: &str, json: &str) -> bool {
    let has_leading_zero = typed.len() > 1 && typed.starts_with('0');
    has_leading_zero && typed.bytes().all(|byte| byte.is_ascii_digit()) && typed.trim_start_matches('0') != json
}

fn examples(resource: &str) -> Markup {
    match resource {
        CPU => markup![code("500m"), " or ", code("2")],
        _ if quantity::is_in_bytes(resource) => markup![code("512Mi"), " or ", code("2Gi")],
        _ => code("1"),
    }
}

fn not_a_quantity(span: Span, resource: &str, text: &str, error: ParseError) -> Diagnostic {
    match error {
        ParseError::TooLarge => {
            let message = markup![quoted(text), " is too large or too long for podcalc."];
            Diagnostic::error(span, message).hint("It reads up to 64 digits, and amounts up to 10^27.")
        }
        ParseError::Malformed => {
            let message = markup![quoted(text), " is not a Kubernetes quantity."];
            let replacements = quantity::suggest(resource, text);
            let hint = hint_for_malformed(resource, text, &replacements);
            Diagnostic { replacements, ..Diagnostic::error(span, message).hint(hint) }
        }
    }
}

fn hint_for_malformed(resource: &str, text: &str, suggestions: &[String]) -> Markup {
    if text.contains("{{") {
        let command = code("helm template NAME CHART");
        return markup!["This is a template. Render it with ", command, ", and paste the output."];
    }
    if text.contains('$') {
        return markup!["Replace the variable with its value, as ", code("envsubst"), " does."];
    }
    if text.contains('#') {
        return markup!["Put a space before the ", code("#"), " of a comment."];
    }
    if suggestions.is_empty() {
        return markup!["Write an amount such as ", examples(resource), ", or remove the line."];
    }
    markup!["Did you mean ", Markup::join(suggestions.iter().map(|meant| quoted(meant)), " or "), "?"]
}
