//! Reads sources document by document, and remembers each result until its text changes.

use std::collections::HashMap;
use std::sync::Arc;

use podcalc_yaml::{
    AliasAllowance, AliasCost, Diagnostic, DocumentId, Provenance, Severity, SourceMap, Span, code, markup,
};

use super::field::{Field, Log};
use super::{Inventory, Name, Object, described, object};
use crate::order::Order;
use crate::source::Source;

/// Spans are 32 bits wide.
const MAX_SOURCE_BYTES: usize = 1 << 30;

#[derive(Debug)]
struct Document {
    id: DocumentId,
    text: Arc<str>,
    /// A change at one place in its text changes nothing else.
    is_editable: bool,
    /// It was cut from a List.
    is_item: bool,
    alias_cost: AliasCost,
    objects: Vec<Object>,
    diagnostics: Vec<Diagnostic>,
}

/// Equal documents each need an identity of their own.
#[derive(Debug, Default)]
struct Copies {
    all: Vec<Document>,
    used: usize,
}

/// What one pass over the sources has gathered so far.
struct Reading {
    inventory: Inventory,
    map: SourceMap,
    aliases: AliasAllowance,
}

#[derive(Debug, Default)]
pub struct Documents {
    by_text: HashMap<Arc<str>, Copies>,
    default_namespace: Option<Name>,
    last_id: u32,
}

impl Documents {
    pub fn read(&mut self, sources: &[Source<'_>], default_namespace: Option<&str>) -> (Inventory, SourceMap) {
        if self.default_namespace.as_deref() != default_namespace {
            self.default_namespace = default_namespace.map(Name::from);
            self.by_text.clear();
        }
        let mut reading = Reading {
            inventory: Inventory::default(),
            map: SourceMap::default(),
            aliases: AliasAllowance::WHOLE_INPUT,
        };
        for source in sources {
            let Reading { inventory, map, .. } = &mut reading;
            let objects_before = inventory.objects;
            let too_large = source.text.len() > MAX_SOURCE_BYTES;
            let text = if too_large { "" } else { source.text };
            let file = next_id(&mut self.last_id);
            map.add_file(source.name, text);
            map.place(file, 0);
            if too_large {
                let diagnostic = Diagnostic::error(Span::new(file, 0..0), "This input is larger than 1 GiB.");
                inventory.diagnostics.push(diagnostic.hint("Split it into several files."));
            }

            let mut split = podcalc_yaml::split(file, text);
            if split.documents.is_empty()
                && let Some(skipped) = split.diagnostics.pop_if(|diagnostic| diagnostic.recovered)
            {
                let diagnostic = Diagnostic::error(skipped.span, "There is no YAML or JSON here.");
                split.diagnostics.push(diagnostic.hint(markup![
                    "Paste a manifest, or the output of ",
                    code("kubectl get ... -o yaml"),
                    "."
                ]));
            }
            inventory.diagnostics.extend(split.diagnostics);
            for range in split.documents {
                let whole = &text[range.clone()];
                let items = podcalc_yaml::list_items(whole);
                let is_item = items.is_some();
                for part in items.unwrap_or_else(|| std::iter::once(0..whole.len()).collect()) {
                    self.add(&whole[part.clone()], is_item, range.start + part.start, &mut reading);
                }
            }
            reading.inventory.objects_by_source.push(reading.inventory.objects - objects_before);
        }
        self.by_text.retain(|_, copies| {
            copies.all.truncate(std::mem::take(&mut copies.used));
            !copies.all.is_empty()
        });
        reading.inventory.merge_repeated_pods();
        (reading.inventory, reading.map)
    }

    fn add(&mut self, text: &str, is_item: bool, start: usize, reading: &mut Reading) {
        let Reading { inventory, map, aliases } = reading;
        let copies = match self.by_text.get_mut(text) {
            Some(copies) => copies,
            None => {
                let text = Arc::<str>::from(text);
                let first =
                    parse(next_id(&mut self.last_id), text.clone(), is_item, self.default_namespace.clone(), *aliases);
                self.by_text.entry(text).or_insert(Copies { all: vec![first], used: 0 })
            }
        };
        let is_reusable = |kept: &Document| kept.is_item == is_item && kept.alias_cost.is_same_with(*aliases);
        if !copies.all.get(copies.used).is_some_and(is_reusable) {
            let text = copies.all[0].text.clone();
            copies.all.truncate(copies.used);
            copies.all.push(parse(next_id(&mut self.last_id), text, is_item, self.default_namespace.clone(), *aliases));
        }
        let document = &copies.all[copies.used];
        copies.used += 1;
        aliases.spend(document.alias_cost);
        map.place(document.id, start);
        if document.is_editable {
            map.allow_edits(document.id, document.text.clone());
        }
        document.objects.iter().for_each(|object| inventory.add(object));
        inventory.diagnostics.extend(document.diagnostics.iter().cloned());
    }
}

fn next_id(last: &mut u32) -> DocumentId {
    *last = last.wrapping_add(1);
    DocumentId(*last)
}

fn parse(
    id: DocumentId,
    text: Arc<str>,
    is_item: bool,
    default_namespace: Option<Name>,
    aliases: AliasAllowance,
) -> Document {
    let (log, mut objects) = (Log::new(default_namespace), Vec::new());
    let (mut diagnostics, alias_cost) = podcalc_yaml::parse_objects(aliases, id, &text, &mut |tree, provenance| {
        let root = Field::root(tree, &log);
        match provenance {
            Provenance::Manifest => object::read_document(root, is_item, &mut objects),
            Provenance::Described(what) => {
                object::keep_if_sound(root, &mut objects, || vec![described::read(root, what)])
            }
        }
    });
    diagnostics.extend(log.into_diagnostics());
    // A field that is read twice reports twice, and a slip can break more than one rule.
    diagnostics.order_by_key(|diagnostic| (diagnostic.span, std::cmp::Reverse(diagnostic.severity)));
    diagnostics.dedup_by(|next, kept| {
        next.span == kept.span && (next.message == kept.message || kept.severity == Severity::Error)
    });
    Document { id, is_editable: podcalc_yaml::is_editable(&text), text, is_item, alias_cost, objects, diagnostics }
}
