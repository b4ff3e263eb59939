//! A cursor into the tree that reports a wrong type at its line and carries on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use podcalc_yaml::{
    AliasAllowance, Data, Diagnostic, Entry, Markup, Severity, Span, Value, closest, code, markup, quoted,
};

use super::reads::{Read, Use};
use super::{ByName, Name, Spanned};
use crate::order::Order;

/// What reading one document has to say, and the one setting that it needs.
#[derive(Default)]
pub struct Log {
    pub default_namespace: Option<Name>,
    diagnostics: RefCell<Vec<Diagnostic>>,
    errors: Cell<usize>,
    /// Recorded only while a link is made.
    reads: Option<Rc<RefCell<Vec<Read>>>>,
}

impl Log {
    pub fn new(default_namespace: Option<Name>) -> Self {
        Self { default_namespace, ..Self::default() }
    }

    pub(super) fn recording() -> Self {
        Self { reads: Some(Rc::default()), ..Self::default() }
    }

    /// A log for the same document, whose problems go unreported.
    pub fn quiet(&self) -> Self {
        Self { reads: self.reads.clone(), ..Self::new(self.default_namespace.clone()) }
    }

    pub(super) fn take_reads(&self) -> Vec<Read> {
        self.reads.as_ref().map(|reads| reads.take()).unwrap_or_default()
    }

    /// Runs a search through free-form data. If it returns false, it found nothing, and what it saw was not read.
    pub fn search(&self, search: impl FnOnce() -> bool) {
        let before = self.reads.as_ref().map_or(0, |reads| reads.borrow().len());
        let has_found = search();
        if !has_found && let Some(reads) = &self.reads {
            reads.borrow_mut().truncate(before);
        }
    }

    fn record(&self, text: &str, usage: Use) {
        if let Some(reads) = &self.reads {
            reads.borrow_mut().push(Read::new(text, usage));
        }
    }

    pub fn errors(&self) -> usize {
        self.errors.get()
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics.into_inner()
    }
}

/// A place in an object, which may be absent. An absent field has the span of the nearest one above it.
#[derive(Clone, Copy)]
pub struct Field<'f> {
    pub key: &'f str,
    pub key_span: Span,
    value: Option<&'f Value<'f>>,
    log: &'f Log,
}

impl<'f> Field<'f> {
    pub fn root(value: &'f Value<'f>, log: &'f Log) -> Self {
        let key_span = value.entries().first().map_or(value.span, |first| first.key_span);
        Self { key: "", key_span, value: Some(value), log }
    }

    pub fn log(self) -> &'f Log {
        self.log
    }

    pub fn with_log(self, log: &'f Log) -> Self {
        Self { log, ..self }
    }

    pub fn report(self, diagnostic: Diagnostic) {
        self.log.errors.set(self.log.errors() + usize::from(diagnostic.severity == Severity::Error));
        self.log.diagnostics.borrow_mut().push(diagnostic);
    }

    /// The value. A scalar that is taken in this way counts as read, so a link keeps it.
    pub fn data(self) -> Option<&'f Data<'f>> {
        let data = self.shape()?;
        if !matches!(data, Data::List(_) | Data::Map(_)) {
            self.log.record(self.key, Use::Value);
        }
        if let Data::Text(text) = data {
            self.log.record(text, Use::Value);
        }
        Some(data)
    }

    /// The value, for a look at its type alone.
    fn shape(self) -> Option<&'f Data<'f>> {
        self.value.map(|value| &value.data)
    }

    /// Parses a string that mentions `telling_word` as a document of its own, as in a ConfigMap.
    pub fn embedded_document<T>(self, telling_word: &str, read: impl Fn(Field<'_>) -> Option<T>) -> Option<T> {
        let text = self.value?.text().filter(|text| text.contains(telling_word))?;
        let (log, mut found) = (Log::default(), None);
        // The string belongs to a document that has been charged for its own aliases.
        podcalc_yaml::parse_within(AliasAllowance::NONE, self.key_span.document, text, &mut |value| {
            found = read(Field::root(value, &log));
        });
        if found.is_some() {
            self.log.record(self.key, Use::Document);
        }
        found
    }

    /// Written, even if as null.
    pub fn exists(self) -> bool {
        self.value.is_some()
    }

    pub fn is_set(self) -> bool {
        !matches!(self.shape(), None | Some(Data::Null))
    }

    pub fn if_set(self) -> Option<Self> {
        self.is_set().then_some(self)
    }

    pub fn is_map(self) -> bool {
        matches!(self.shape(), Some(Data::Map(_)))
    }

    pub fn is_text(self) -> bool {
        matches!(self.shape(), Some(Data::Text(_)))
    }

    /// A number counts as read here, because whatever stood in for it in a link would be no number.
    pub fn is_number(self) -> bool {
        matches!(self.shape(), Some(Data::Number { .. })) && self.data().is_some()
    }

    pub fn is_list(self) -> bool {
        matches!(self.shape(), Some(Data::List(_)))
    }

    pub fn span(self) -> Span {
        self.value.map(|value| value.span).filter(|span| span.end > span.start).unwrap_or(self.key_span)
    }

    fn child(self, entry: &'f Entry<'f>) -> Self {
        self.log.record(self.key, Use::Children);
        Self { key: &entry.key, key_span: entry.key_span, value: Some(&entry.value), ..self }
    }

    /// Like [`Self::get`], for a field whose type is not known to be a mapping.
    pub fn peek(self, key: &'f str) -> Self {
        match self.value.and_then(|value| value.entry(key)) {
            Some(entry) => self.child(entry),
            None => Self { key, value: None, ..self },
        }
    }

    pub fn get(self, key: &'f str) -> Self {
        self.expect_map();
        self.peek(key)
    }

    /// Follows a dotted path.
    pub fn at(self, path: &'f str) -> Self {
        path.split('.').fold(self, Self::get)
    }

    /// The entries that count, sorted by key.
    pub fn entries(self) -> impl Iterator<Item = Self> {
        self.expect_map();
        let entries = self.value.map_or(&[][..], Value::entries);
        let mut winners: Vec<&Entry<'_>> = entries.iter().collect();
        winners.order_by(|a, b| a.key.cmp(&b.key));
        winners.dedup_by(|entry, earlier| {
            let is_same = entry.key == earlier.key;
            if is_same {
                if !earlier.merged && !entry.merged {
                    self.report(overwritten(earlier, entry));
                }
                *earlier = entry;
            }
            is_same
        });
        winners.into_iter().map(move |entry| self.child(entry))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = match self.shape() {
            Some(Data::List(items)) => {
                self.log.record(self.key, Use::Children);
                &items[..]
            }
            _ => {
                self.wrong_type::<()>("a list", markup!["Start each item with ", code("- "), "."]);
                &[]
            }
        };
        items.iter().map(move |item| Self { key_span: item.span, value: Some(item), ..self })
    }

    pub fn text(self) -> Option<&'f str> {
        match self.data()? {
            Data::Text(text) => Some(self.without_curly_quotes(text)),
            data @ (Data::Bool { typed, .. } | Data::Number { typed, .. }) => {
                let message =
                    markup!["YAML reads ", quoted(typed), " as ", describe(data), ", where Kubernetes wants a string."];
                self.report(Diagnostic::recovered(self.span(), message).hint(markup![
                    "Put it in quotes: ",
                    quoted(&format!("\"{typed}\"")),
                    "."
                ]));
                Some(typed)
            }
            _ => self.wrong_type("a string", "Write it on the same line as its key."),
        }
    }

    /// The text, unless it is empty.
    pub fn name(self) -> Option<Name> {
        self.text().filter(|text| !text.is_empty()).map(Name::from)
    }

    pub fn spanned_name(self) -> Option<Spanned<Name>> {
        self.name().map(|name| self.spanned(name))
    }

    pub fn spanned<T>(self, value: T) -> Spanned<T> {
        Spanned { value, span: self.span() }
    }

    pub fn names(self) -> Vec<Name> {
        self.items().map(|item| item.name().unwrap_or_default()).collect()
    }

    pub fn string_map(self) -> ByName<Name> {
        self.entries().map(|entry| (entry.key.into(), entry.name().unwrap_or_default())).collect()
    }

    pub fn number<N: std::str::FromStr>(self, wanted: &str) -> Option<N> {
        let number = match self.data()? {
            Data::Number { json, .. } => json.parse().ok(),
            Data::Text(text) => self.without_curly_quotes(text).parse().ok().inspect(|_| {
                let message = markup![quoted(self.key), " is in quotes, where Kubernetes wants a number."];
                self.report(Diagnostic::recovered(self.span(), message).hint("Remove the quotes."));
            }),
            _ => None,
        };
        number.or_else(|| self.wrong_type(wanted, "Write it in plain digits."))
    }

    pub fn integer(self) -> Option<i32> {
        self.number("a whole number below 2^31")
    }

    pub fn count(self) -> Option<u32> {
        self.integer()?.try_into().ok().or_else(|| self.wrong_type("0 or more", "Remove the minus sign."))
    }

    pub fn boolean(self) -> Option<bool> {
        match self.data()? {
            Data::Bool { value, .. } => Some(*value),
            _ => self.wrong_type(markup![code("true"), " or ", code("false")], "Write one of them, without quotes."),
        }
    }

    /// The value that goes with this field's text, which must be one of `choices`.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let typed = self.text().filter(|text| !text.is_empty())?;
        let found = choices.iter().find(|(name, _)| *name == typed).map(|(_, value)| *value);
        if found.is_none() {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            let hint = closest(typed, &names)
                .map_or_else(|| markup!["Use one of ", Markup::join(names.iter().map(code), ", "), "."], did_you_mean);
            self.report(
                Diagnostic::error(self.span(), markup![quoted(self.key), " cannot be ", quoted(typed), "."]).hint(hint),
            );
        }
        found
    }

    /// Refuses keys that look like slips for `known` ones. Other unknown keys are not podcalc's concern.
    pub fn check_spelling(self, known: &[&str]) {
        for entry in self.entries().filter(|entry| !known.contains(&entry.key)) {
            if let Some(meant) = closest(entry.key, known) {
                entry.report_unknown(did_you_mean(meant));
            }
        }
    }

    pub fn report_unknown(self, hint: impl Into<Markup>) {
        self.report(
            Diagnostic::error(self.key_span, markup!["Kubernetes has no field ", quoted(self.key), " here."])
                .hint(hint),
        );
    }

    pub fn without_curly_quotes(self, text: &'f str) -> &'f str {
        let Some(inner) =
            text.strip_prefix(['“', '”', '„', '‘', '’']).and_then(|rest| rest.strip_suffix(['”', '“', '’', '‘', '″']))
        else {
            return text;
        };
        let diagnostic = Diagnostic::recovered(self.span(), "Curly quotes were read as straight quotes.");
        self.report(diagnostic.hint(markup![
            "kubectl takes them as part of the value. Replace them with ",
            code("\""),
            "."
        ]));
        inner
    }

    fn expect_map(self) {
        let hint = match self.shape() {
            Some(Data::Map(_)) => return,
            Some(Data::List(_)) => {
                markup!["Remove the ", code("-"), " before its keys, or write ", code("{}"), " for none."]
            }
            _ => markup!["Write ", code("key: value"), " on indented lines below it, with a space after each colon."],
        };
        self.wrong_type::<()>("a mapping", hint);
    }

    pub fn wrong_type<T>(self, wanted: impl Into<Markup>, hint: impl Into<Markup>) -> Option<T> {
        let data = self.shape().filter(|_| self.is_set())?;
        let subject = if self.key.is_empty() { "This".into() } else { quoted(self.key) };
        let found = match data {
            Data::Text(text) => quoted(text),
            Data::Number { typed, .. } | Data::Bool { typed, .. } => quoted(typed),
            _ => describe(data).into(),
        };
        self.report(
            Diagnostic::error(self.span(), markup![subject, " must be ", wanted.into(), ", not ", found, "."])
                .hint(hint),
        );
        None
    }
}

pub fn did_you_mean(meant: &str) -> Markup {
    markup!["Did you mean ", quoted(meant), "?"]
}

fn describe(data: &Data<'_>) -> &'static str {
    match data {
        Data::Null => "null",
        Data::Bool { .. } => "a boolean",
        Data::Number { .. } => "a number",
        Data::Text(_) => "a string",
        Data::List(_) => "a list",
        Data::Map(_) => "a mapping",
    }
}

fn overwritten(loser: &Entry<'_>, winner: &Entry<'_>) -> Diagnostic {
    if winner.key == "apiVersion" {
        return Diagnostic::warning(
            winner.key_span,
            "A second object starts here, and kubectl lets it overwrite the first.",
        )
        .hint(markup!["Put a line of ", code("---"), " between them."]);
    }
    Diagnostic::warning(
        loser.key_span,
        markup![quoted(&loser.key), " is written again below, and only the last one counts."],
    )
    .hint("Keep one of them.")
}
