//! A cursor into the tree that reports a wrong type at its line and carries on.

use std::str::FromStr;

use podcalc_yaml::{
    AliasAllowance, Data, Diagnostic, Entry, Markup, Span, Value, closest, code, markup, parse_within, quoted,
};

use super::context::Context;
use super::reads::Use;
use super::shared_names::shared_name;
use super::{ByName, LEFT_OUT_VALUE, Name, Spanned};
use crate::order::Order;

const OPENING_CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];
const CLOSING_CURLY_QUOTES: [char; 5] = ['”', '“', '’', '‘', '″'];

/// A place in an object, which may be absent. An absent field has the span of the nearest one above it.
#[derive(Clone, Copy)]
pub struct Field<'f> {
    /// An item of a list has the key of that list.
    pub key: &'f str,
    pub key_span: Span,
    value: Option<&'f Value<'f>>,
    context: &'f Context,
}

/// Moving through the tree.
impl<'f> Field<'f> {
    pub fn root(value: &'f Value<'f>, context: &'f Context) -> Self {
        let key_span = value.entries().first().map_or(value.span, |first| first.key_span);
        Self { key: "", key_span, value: Some(value), context }
    }

    pub fn context(self) -> &'f Context {
        self.context
    }

    pub fn with_context(self, context: &'f Context) -> Self {
        Self { context, ..self }
    }

    /// The same place, with a value that was derived from its own.
    pub fn holding(self, value: &'f Value<'f>) -> Self {
        Self { value: Some(value), ..self }
    }

    /// The child with this key. It is an error if this field is set and is no mapping.
    pub fn get(self, key: &'f str) -> Self {
        self.expect_map();
        self.peek(key)
    }

    /// Like [`Self::get`], for a field that is free to be of another type.
    pub fn peek(self, key: &'f str) -> Self {
        match self.value.and_then(|value| value.entry(key)) {
            Some(entry) => self.child(entry),
            None => Self { key, value: None, ..self },
        }
    }

    /// A field that is not set, at the place of this one.
    pub fn absent(self) -> Self {
        Self { value: None, ..self }
    }

    /// Follows a dotted path with [`Self::get`].
    pub fn at(self, path: &'f str) -> Self {
        path.split('.').fold(self, Self::get)
    }

    /// Follows a dotted path with [`Self::peek`].
    pub fn peek_at(self, path: &'f str) -> Self {
        path.split('.').fold(self, Self::peek)
    }

    /// The entries of a mapping, sorted by key. Of those with the same key, only the last counts.
    pub fn entries(self) -> impl ExactSizeIterator<Item = Self> {
        self.last_entry_of_each_key().into_iter().map(move |entry| self.child(entry))
    }

    /// Those of [`Self::entries`] whose keys are suspect. Nearly no mapping has one, and then nothing is sorted.
    pub fn suspect_entries(self, is_suspect: &dyn Fn(&str) -> bool) -> Vec<Self> {
        if let Some(Data::Map(entries)) = self.shape()
            && !entries.is_empty()
            && !may_repeat_a_key(entries)
            && !entries.iter().any(|entry| is_suspect(&entry.key))
        {
            self.context.record(self.key, Use::Children);
            return Vec::new();
        }
        self.entries().filter(|entry| is_suspect(entry.key)).collect()
    }

    pub fn entries_in_text_order(self) -> Vec<Self> {
        let mut entries: Vec<_> = self.entries().collect();
        entries.order_by_key(|entry| entry.key_span);
        entries
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.expect_list().iter().map(move |item| Self { key_span: item.span, value: Some(item), ..self })
    }

    /// Parses a string as a document of its own, as in a ConfigMap. A string without `keyword` is not parsed.
    pub fn embedded_document<T>(self, keyword: &str, read: impl Fn(Field<'_>) -> Option<T>) -> Option<T> {
        let text = self.value?.text()?;
        if !text.contains(keyword) {
            return None;
        }
        let context = Context::default();
        let mut found = None;
        // The string belongs to a document that has been charged for its own aliases.
        parse_within(AliasAllowance::NONE, self.key_span.document, text, &mut |tree| {
            found = read(Field::root(tree, &context));
        });
        if found.is_some() {
            self.context.record(self.key, Use::Document);
        }
        found
    }

    fn child(self, entry: &'f Entry<'f>) -> Self {
        self.context.record(self.key, Use::Children);
        Self { key: &entry.key, key_span: entry.key_span, value: Some(&entry.value), ..self }
    }

    fn last_entry_of_each_key(self) -> Vec<&'f Entry<'f>> {
        self.expect_map();
        let mut entries: Vec<_> = self.value.map_or(&[][..], Value::entries).iter().collect();
        entries.order_by(|a, b| a.key.cmp(&b.key));
        entries.dedup_by(|later, earlier| {
            if later.key != earlier.key {
                return false;
            }
            // Overriding a merged entry is what a merge is for.
            if !earlier.merged && !later.merged {
                self.report(duplicate_key(earlier, later));
            }
            *earlier = later;
            true
        });
        entries
    }
}

/// Looking at a field without reading its value.
impl<'f> Field<'f> {
    /// Whether the key is there, even with the value null.
    pub fn exists(self) -> bool {
        self.value.is_some()
    }

    pub fn is_set(self) -> bool {
        !matches!(self.shape(), None | Some(Data::Null))
    }

    pub fn is_null(self) -> bool {
        matches!(self.shape(), Some(Data::Null))
    }

    pub fn if_set(self) -> Option<Self> {
        self.is_set().then_some(self)
    }

    pub fn is_map(self) -> bool {
        matches!(self.shape(), Some(Data::Map(_)))
    }

    pub fn is_list(self) -> bool {
        matches!(self.shape(), Some(Data::List(_)))
    }

    pub fn is_text(self) -> bool {
        matches!(self.shape(), Some(Data::Text(_)))
    }

    /// A number counts as read here, because whatever stood in for it in a link would be no number.
    pub fn is_number(self) -> bool {
        matches!(self.shape(), Some(Data::Number { .. })) && self.data().is_some()
    }

    /// Where the value stands, or the key if the value has no text.
    pub fn span(self) -> Span {
        match self.value {
            Some(value) if value.span.end > value.span.start => value.span,
            _ => self.key_span,
        }
    }

    pub fn span_if(self, condition: bool) -> Option<Span> {
        condition.then(|| self.span())
    }

    pub fn spanned<T>(self, value: T) -> Spanned<T> {
        Spanned { value, span: self.span() }
    }

    /// The whole value, for a hash of it. Nothing in it counts as read, so a link still leaves it out.
    pub fn unread_value(self) -> Option<&'f Value<'f>> {
        self.value
    }

    /// Like [`Self::data`], but the value does not count as read.
    fn shape(self) -> Option<&'f Data<'f>> {
        self.value.map(|value| &value.data)
    }
}

/// Reading a value. Each method gives `None` for a field that is not set, and for one that it reports as wrong.
impl<'f> Field<'f> {
    /// A scalar that is taken in this way counts as read, so a link keeps it.
    pub fn data(self) -> Option<&'f Data<'f>> {
        let data = self.shape()?;
        if !matches!(data, Data::List(_) | Data::Map(_)) {
            self.context.record(self.key, Use::Value);
        }
        if let Data::Text(text) = data {
            self.context.record(text, Use::Value);
        }
        Some(data)
    }

    pub fn text(self) -> Option<&'f str> {
        let data = self.data()?;
        match data {
            Data::Text(text) => Some(self.without_curly_quotes(text)),
            Data::Bool { typed, .. } | Data::Number { typed, .. } => {
                self.report(needs_quotes(self.span(), typed, data));
                Some(typed)
            }
            _ => self.wrong_type("a string", "Write it on the same line as its key."),
        }
    }

    /// Go does not tell an empty string from an absent one.
    pub fn non_empty_text(self) -> Option<&'f str> {
        self.text().filter(|text| !text.is_empty())
    }

    /// Not what stands in a link for a value that was left out, so it is fit to be validated.
    pub fn stated_text(self) -> Option<&'f str> {
        self.non_empty_text().filter(|text| *text != LEFT_OUT_VALUE)
    }

    pub fn name(self) -> Option<Name> {
        self.non_empty_text().map(shared_name)
    }

    pub fn name_or_empty(self) -> Name {
        self.name().unwrap_or_default()
    }

    pub fn spanned_name(self) -> Option<Spanned<Name>> {
        self.name().map(|name| self.spanned(name))
    }

    pub fn names(self) -> Vec<Name> {
        self.items().map(Self::name_or_empty).collect()
    }

    pub fn string_map(self) -> ByName<Name> {
        self.entries().map(|entry| (shared_name(entry.key), entry.name_or_empty())).collect()
    }

    /// `wanted` describes an `N`, for the error.
    pub fn number<N: FromStr>(self, wanted: &str) -> Option<N> {
        let data = self.data()?;
        let digits = match data {
            Data::Number { json, .. } => json,
            Data::Text(text) => self.without_curly_quotes(text),
            _ => "",
        };
        let Ok(number) = digits.parse() else { return self.wrong_type(wanted, "Write it in plain digits.") };
        if self.is_text() {
            self.report(number_in_quotes(self.span(), self.key));
        }
        Some(number)
    }

    pub fn integer(self) -> Option<i32> {
        self.number("a whole number below 2^31")
    }

    /// An integer that is not negative.
    pub fn count(self) -> Option<u32> {
        match u32::try_from(self.integer()?) {
            Ok(count) => Some(count),
            Err(_) => self.wrong_type("0 or more", "Remove the minus sign."),
        }
    }

    pub fn boolean(self) -> Option<bool> {
        match self.data()? {
            Data::Bool { value, .. } => Some(*value),
            _ => self.wrong_type(markup![code("true"), " or ", code("false")], "Write one of them, without quotes."),
        }
    }

    pub fn is_true(self) -> bool {
        self.boolean() == Some(true)
    }

    /// The value that goes with this field's text, which must be one of `choices`.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let typed = self.non_empty_text()?;
        if let Some((_, value)) = choices.iter().find(|(name, _)| *name == typed) {
            return Some(*value);
        }
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        self.report_not_one_of(typed, &names);
        None
    }

    pub fn without_curly_quotes(self, text: &'f str) -> &'f str {
        let Some(opened) = text.strip_prefix(OPENING_CURLY_QUOTES) else { return text };
        let Some(inner) = opened.strip_suffix(CLOSING_CURLY_QUOTES) else { return text };
        let hint = markup!["kubectl reads them as part of the value. Replace them with ", code("\""), "."];
        self.report(Diagnostic::recovered(self.span(), "Curly quotes were read as straight quotes.").hint(hint));
        inner
    }
}

/// Reporting what is wrong.
impl<'f> Field<'f> {
    pub fn report(self, diagnostic: Diagnostic) {
        self.context.report(diagnostic);
    }

    /// Refuses keys that look like misspellings of `known` ones. Other unknown keys are not podcalc's concern.
    pub fn check_spelling(self, known: &[&str]) {
        let meant_by = |key: &str| closest(key, known).filter(|meant| *meant != key);
        for entry in self.suspect_entries(&|key| meant_by(key).is_some()) {
            if let Some(meant) = meant_by(entry.key) {
                entry.report_unknown(did_you_mean(meant));
            }
        }
    }

    pub fn entries_other_than(self, known: &[&str]) -> Vec<Self> {
        self.suspect_entries(&|key| !known.contains(&key))
    }

    pub fn report_unknown(self, hint: impl Into<Markup>) {
        let message = markup!["Kubernetes has no field ", quoted(self.key), " here."];
        self.report(Diagnostic::error(self.key_span, message).hint(hint));
    }

    /// Reports that the value must be `wanted`, and gives `None` for the caller to return.
    pub fn wrong_type<T>(self, wanted: impl Into<Markup>, hint: impl Into<Markup>) -> Option<T> {
        self.report_wrong_type(wanted.into(), hint.into());
        None
    }

    /// Null is of every type, so it gets no error.
    pub fn report_wrong_type(self, wanted: Markup, hint: Markup) {
        let found = match self.shape() {
            None | Some(Data::Null) => return,
            Some(Data::Text(text)) => quoted(text),
            Some(Data::Number { typed, .. } | Data::Bool { typed, .. }) => quoted(typed),
            Some(collection) => type_name(collection).into(),
        };
        let subject = if self.key.is_empty() { "This".into() } else { quoted(self.key) };
        let message = markup![subject, " must be ", wanted, ", not ", found, "."];
        self.report(Diagnostic::error(self.span(), message).hint(hint));
    }

    fn report_not_one_of(self, typed: &str, names: &[&str]) {
        let hint = match closest(typed, names) {
            Some(meant) => did_you_mean(meant),
            None => markup!["Use one of ", Markup::join(names.iter().map(code), ", "), "."],
        };
        let message = markup![quoted(self.key), " cannot be ", quoted(typed), "."];
        self.report(Diagnostic::error(self.span(), message).hint(hint));
    }

    fn expect_map(self) {
        if !matches!(self.shape(), None | Some(Data::Null | Data::Map(_))) {
            self.report_not_a_map();
        }
    }

    #[cold]
    fn report_not_a_map(self) {
        let hint = match self.shape() {
            Some(Data::List(_)) => {
                markup!["Remove the ", code("-"), " before its keys, or write ", code("{}"), " to leave it empty."]
            }
            _ => markup!["Write ", code("key: value"), " on indented lines below it, with a space after each colon."],
        };
        self.report_wrong_type("a mapping".into(), hint);
    }

    fn expect_list(self) -> &'f [Value<'f>] {
        if let Some(Data::List(items)) = self.shape() {
            self.context.record(self.key, Use::Children);
            return items;
        }
        if self.is_set() {
            self.report_not_a_list();
        }
        &[]
    }

    #[cold]
    fn report_not_a_list(self) {
        self.report_wrong_type("a list".into(), markup!["Start each item with ", code("- "), "."]);
    }
}

/// A large mapping is not searched, because that takes time by the square.
fn may_repeat_a_key(entries: &[Entry<'_>]) -> bool {
    const MOST_SEARCHED: usize = 24;
    let is_repeat = |at: usize| entries[..at].iter().any(|earlier| earlier.key == entries[at].key);
    entries.len() > MOST_SEARCHED || (1..entries.len()).any(is_repeat)
}

pub fn did_you_mean(meant: &str) -> Markup {
    markup!["Did you mean ", quoted(meant), "?"]
}

fn type_name(data: &Data<'_>) -> &'static str {
    match data {
        Data::Null => "null",
        Data::Bool { .. } => "a boolean",
        Data::Number { .. } => "a number",
        Data::Text(_) => "a string",
        Data::List(_) => "a list",
        Data::Map(_) => "a mapping",
    }
}

fn needs_quotes(span: Span, typed: &str, data: &Data<'_>) -> Diagnostic {
    let message =
        markup!["YAML reads ", quoted(typed), " as ", type_name(data), ", but Kubernetes needs a string here."];
    let hint = markup!["Put it in quotes: ", quoted(&format!("\"{typed}\"")), "."];
    Diagnostic::recovered(span, message).hint(hint)
}

fn number_in_quotes(span: Span, key: &str) -> Diagnostic {
    let message = markup![quoted(key), " is in quotes, but Kubernetes needs a number here."];
    Diagnostic::recovered(span, message).hint("Remove the quotes.")
}

fn duplicate_key(earlier: &Entry<'_>, later: &Entry<'_>) -> Diagnostic {
    if later.key == "apiVersion" {
        let message = "A second object starts here without a separator, so its fields overwrite those of the first.";
        let hint = markup!["Put a line with ", code("---"), " between them."];
        return Diagnostic::warning(later.key_span, message).hint(hint);
    }
    let message = markup![quoted(&earlier.key), " is written again below, and only the last one counts."];
    Diagnostic::warning(earlier.key_span, message).hint("Keep one of them.")
}
