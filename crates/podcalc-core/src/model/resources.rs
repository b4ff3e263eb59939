//! Requests, limits and other lists of amounts.

use podcalc_yaml::{Data, Diagnostic, Markup, Span, closest, code, markup, quoted};

use super::field::{Field, did_you_mean};
use super::insertion_point::insertion_point;
use super::{ByName, InsertionPoint, Name};
use crate::quantity::{self, CPU, EPHEMERAL_STORAGE, MEMORY, ParseError, Quantity};

pub type ResourceList = ByName<Amount>;

#[derive(Clone, Debug)]
pub struct Amount {
    pub quantity: Quantity,
    pub span: Span,
    pub origin: Origin,
    /// The text, where it is not the canonical spelling, and whether the API server keeps it.
    typed: Option<(Name, bool)>,
}

/// How an amount came to be where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Written,
    /// A missing request, copied from the limit.
    Limit,
    /// A missing pod-level amount, taken from the containers' total.
    Containers,
    /// What a resized pod's status says that it has.
    Status,
    RuntimeClass,
    LimitRange,
    /// By the controller of a custom resource.
    Injected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Requests,
    Limits,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Requests, Self::Limits];

    pub fn key(self) -> &'static str {
        match self {
            Self::Requests => "requests",
            Self::Limits => "limits",
        }
    }

    pub fn noun(self) -> &'static str {
        self.key().trim_end_matches('s')
    }
}

impl Amount {
    pub fn new(quantity: Quantity, span: Span, origin: Origin) -> Self {
        Self { quantity, span, origin, typed: None }
    }

    pub fn with_origin(&self, origin: Origin) -> Self {
        Self { origin, ..self.clone() }
    }

    /// As the API server stores it.
    pub fn stored(&self) -> String {
        match &self.typed {
            Some((typed, true)) => typed.to_string(),
            _ => self.quantity.to_string(),
        }
    }

    pub fn typed(&self) -> String {
        self.typed.as_ref().map_or_else(|| self.quantity.to_string(), |(typed, _)| typed.to_string())
    }

    pub(super) fn read(field: Field<'_>, resource: &str) -> Option<Self> {
        let text = match field.data()? {
            Data::Null => "0",
            Data::Number { json, typed } => {
                if typed.len() > 1
                    && typed.starts_with('0')
                    && typed.bytes().all(|b| b.is_ascii_digit())
                    && typed.trim_start_matches('0') != json
                {
                    let message = markup!["YAML reads ", quoted(typed), " as an octal number, so this is ", json, "."];
                    field.report(Diagnostic::warning(field.span(), message).hint("Remove the leading zero."));
                }
                json
            }
            // The API server trims the JSON text, in which a tab or a line break is an escape and stays.
            Data::Text(text) => {
                field.without_curly_quotes(text.trim_matches(|c: char| c.is_whitespace() && !c.is_control()))
            }
            _ => return field.wrong_type("a quantity", markup!["Write an amount such as ", examples(resource), "."]),
        };
        match quantity::parse(text) {
            Ok(parsed) => {
                let typed = (parsed.quantity.to_string() != text).then(|| (text.into(), parsed.stored_as_typed));
                Some(Self { quantity: parsed.quantity, span: field.span(), origin: Origin::Written, typed })
            }
            Err(error) => {
                field.report(unreadable(field.span(), resource, text, error));
                None
            }
        }
    }
}

fn examples(resource: &str) -> Markup {
    match resource {
        CPU => markup![code("500m"), " or ", code("2")],
        _ if quantity::is_in_bytes(resource) => markup![code("512Mi"), " or ", code("2Gi")],
        _ => code("1"),
    }
}

fn unreadable(span: Span, resource: &str, text: &str, error: ParseError) -> Diagnostic {
    if error == ParseError::TooLarge {
        return Diagnostic::error(span, markup![quoted(text), " is too large or too long for podcalc."])
            .hint("It reads up to 64 digits, and amounts up to 10^27.");
    }
    let meant: Vec<Markup> = quantity::suggest(resource, text).iter().map(|meant| quoted(meant)).collect();
    let hint = if text.contains("{{") {
        markup![
            "This is an unrendered template. Render it with ",
            code("helm template NAME CHART"),
            ", and paste what that prints."
        ]
    } else if text.contains('$') {
        markup!["Replace the variable with its value, as ", code("envsubst"), " does."]
    } else if text.contains('#') {
        markup!["Put a space before the ", code("#"), " of a comment."]
    } else if meant.is_empty() {
        markup!["Write an amount such as ", examples(resource), ", or leave the line out for none."]
    } else {
        markup!["Did you mean ", Markup::join(meant, " or "), "?"]
    };
    Diagnostic::error(span, markup![quoted(text), " is not a Kubernetes quantity."]).hint(hint)
}

pub(super) fn read_list(field: Field<'_>) -> ResourceList {
    let amount = |entry: Field<'_>| {
        if Side::BOTH.iter().any(|side| side.key() == entry.key) {
            entry.report_unknown(markup!["Line ", quoted(entry.key), " up with ", quoted(field.key), "."]);
            return None;
        }
        Some((entry.key.into(), Amount::read(entry, entry.key)?))
    };
    field.entries().filter_map(amount).collect()
}

/// A `resources` block.
#[derive(Clone, Debug, Default)]
pub struct Requirements {
    pub requests: ResourceList,
    pub limits: ResourceList,
    /// The `resources` key, or the container that lacks one.
    pub span: Span,
    /// Where to add to the block, to its requests and to its limits, for those that exist.
    pub sites: [Option<InsertionPoint>; 3],
}

impl Requirements {
    pub fn side(&self, side: Side) -> &ResourceList {
        match side {
            Side::Requests => &self.requests,
            Side::Limits => &self.limits,
        }
    }

    pub fn side_mut(&mut self, side: Side) -> &mut ResourceList {
        match side {
            Side::Requests => &mut self.requests,
            Side::Limits => &mut self.limits,
        }
    }

    /// The amount, unless it is absent or zero, which the kubelet treats alike.
    pub fn positive(&self, side: Side, resource: &str) -> Option<&Amount> {
        self.side(side).get(resource).filter(|amount| amount.quantity.is_positive())
    }

    pub fn quantity(&self, side: Side, resource: &str) -> Quantity {
        self.side(side).get(resource).map_or(Quantity::ZERO, |amount| amount.quantity)
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty() && self.limits.is_empty()
    }

    pub(super) fn read(field: Field<'_>) -> Self {
        const KEYS: [&str; 3] = ["requests", "limits", "claims"];
        for entry in field.entries().filter(|entry| !KEYS.contains(&entry.key)) {
            entry.report_unknown(match closest(entry.key, &KEYS) {
                Some(meant) => did_you_mean(meant),
                None if is_resource_name(entry.key) => {
                    markup!["Did you mean to indent it under ", code("requests:"), " or ", code("limits:"), "?"]
                }
                None => {
                    markup!["A ", code("resources"), " block holds ", code("requests"), " and ", code("limits"), "."]
                }
            });
        }
        Self {
            requests: read_list(field.peek("requests")),
            limits: read_list(field.peek("limits")),
            span: field.key_span,
            sites: [field, field.peek("requests"), field.peek("limits")].map(insertion_point),
        }
    }
}

pub(super) fn is_resource_name(key: &str) -> bool {
    [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&key) || key.contains('/') || quantity::is_hugepages(key)
}
