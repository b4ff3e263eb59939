//! Reads sources document by document, and remembers each result until its text changes.

use std::mem;

use podcalc_yaml::{AliasAllowance, Diagnostic, DocumentId, SourceMap, Span};

use super::document::{Document, Surroundings};
use super::layout::{KeptSource, Layout, Part};
use super::spare_documents::SpareDocuments;
use super::{Bearing, Cause, Gap, Inventory, Name, Subject};
use crate::source::Source;

/// The sources of the last input, with their documents.
#[derive(Debug, Default)]
pub struct Documents {
    base: Option<Base>,
    /// Without the base's.
    sources: Vec<Option<KeptSource>>,
    last_id: DocumentId,
    keeps: Keeps,
}

/// What a copy of each document's text is kept for.
#[derive(Clone, Copy, Debug)]
pub struct Keeps {
    /// A later reading takes over each document that has not changed.
    pub for_next_reading: bool,
    pub for_fixes: bool,
}

impl Default for Keeps {
    fn default() -> Self {
        Self { for_next_reading: true, for_fixes: true }
    }
}

/// All that was gathered from a first source with a revision. A reading starts from a copy of it.
#[derive(Debug)]
struct Base {
    key: BaseKey,
    source: Option<KeptSource>,
    gathered: Gathered,
}

#[derive(Debug, PartialEq)]
struct BaseKey {
    revision: u64,
    name: Option<Name>,
    default_namespace: Option<Name>,
}

#[derive(Clone, Debug)]
struct Gathered {
    aliases: AliasAllowance,
    inventory: Inventory,
    map: SourceMap,
}

/// One pass over the sources.
struct Pass<'a> {
    last_id: &'a mut DocumentId,
    spare: SpareDocuments,
    default_namespace: Option<Name>,
    is_assumed_live: bool,
    keeps: Keeps,
    gathered: Gathered,
}

impl Documents {
    #[cfg(feature = "facts")]
    pub fn new(keeps: Keeps) -> Self {
        Self { keeps, ..Self::default() }
    }

    /// The controllers in `assumed_live` are taken to be running. Nothing else of those sources counts.
    pub fn read(
        &mut self,
        sources: &[Source<'_>],
        assumed_live: &[Source<'_>],
        default_namespace: Option<&str>,
    ) -> (Inventory, SourceMap) {
        let key = sources.first().and_then(|first| BaseKey::of(first, default_namespace));
        let (first, others) = sources.split_at(key.is_some().into());
        if let Some(outdated) = self.base.take_if(|base| Some(&base.key) != key.as_ref()) {
            self.sources.insert(0, outdated.source);
        }
        let unchanged: Vec<_> = others.iter().map(|source| self.take_unchanged(source.text)).collect();
        let mut pass = Pass::new(&mut self.last_id, default_namespace, self.keeps);
        for changed in self.sources.drain(..).flatten() {
            pass.spare.add(changed.layout);
        }
        if let (Some(key), [first]) = (key, first) {
            pass.gathered = self.base.get_or_insert_with(|| pass.read_base(key, first)).gathered.clone();
        }

        let workloads_of_base = pass.gathered.inventory.workloads.len();
        for (source, unchanged) in others.iter().zip(unchanged) {
            self.sources.push(pass.add_counted_source(source, unchanged));
        }
        pass.add_as_live(assumed_live);
        let Gathered { mut inventory, map, .. } = pass.gathered;
        inventory.merge_repeated_pods(workloads_of_base);
        inventory.diagnostics.extend(super::described::usage_without_node(&inventory));
        (inventory, map)
    }

    fn take_unchanged(&mut self, text: &str) -> Option<KeptSource> {
        self.sources.iter_mut().find_map(|kept| kept.take_if(|kept| kept.has_text(text)))
    }
}

impl BaseKey {
    fn of(source: &Source<'_>, default_namespace: Option<&str>) -> Option<Self> {
        let (name, default_namespace) = (source.name.map(Name::from), default_namespace.map(Name::from));
        Some(Self { revision: source.revision?, name, default_namespace })
    }
}

impl Default for Gathered {
    fn default() -> Self {
        Self { aliases: AliasAllowance::WHOLE_INPUT, inventory: Inventory::default(), map: SourceMap::default() }
    }
}

impl<'a> Pass<'a> {
    fn new(last_id: &'a mut DocumentId, default_namespace: Option<&str>, keeps: Keeps) -> Self {
        Self {
            last_id,
            spare: SpareDocuments::default(),
            default_namespace: default_namespace.map(Name::from),
            is_assumed_live: false,
            keeps,
            gathered: Gathered::default(),
        }
    }

    fn read_base(&mut self, key: BaseKey, source: &Source<'_>) -> Base {
        let source = self.add_counted_source(source, None);
        let Gathered { aliases, mut inventory, map } = mem::take(&mut self.gathered);
        inventory.merge_repeated_pods(0);
        Base { key, source, gathered: Gathered { aliases, inventory, map: map.into_shared() } }
    }

    fn add_counted_source(&mut self, source: &Source<'_>, unchanged: Option<KeptSource>) -> Option<KeptSource> {
        let cluster_span = |inventory: &Inventory| inventory.cluster.as_ref().map(|cluster| cluster.span);
        let (objects_before, cluster_before) =
            (self.gathered.inventory.objects, cluster_span(&self.gathered.inventory));
        let kept = self.add_source(source, unchanged);
        let inventory = &mut self.gathered.inventory;
        // A Cluster document is no object, but a file that holds one is not empty.
        let has_cluster = cluster_span(inventory) != cluster_before;
        inventory.objects_by_source.push((inventory.objects - objects_before).max(has_cluster.into()));
        kept
    }

    fn add_as_live(&mut self, sources: &[Source<'_>]) {
        let diagnostics = mem::take(&mut self.gathered.inventory.diagnostics);
        let gaps = mem::take(&mut self.gathered.inventory.gaps);
        (self.is_assumed_live, self.keeps) = (true, Keeps { for_next_reading: false, for_fixes: false });
        for source in sources {
            self.add_source(source, None);
        }
        (self.gathered.inventory.diagnostics, self.gathered.inventory.gaps) = (diagnostics, gaps);
    }

    fn add_source(&mut self, source: &Source<'_>, unchanged: Option<KeptSource>) -> Option<KeptSource> {
        if let Some(mut kept) = unchanged {
            self.add_parts(source, &mut kept.layout);
            return Some(kept);
        }
        let mut layout = Layout::new(next_id(self.last_id), source.text);
        self.add_parts(source, &mut layout);
        if self.keeps.for_next_reading { KeptSource::new(layout, source.text) } else { None }
    }

    fn add_parts(&mut self, source: &Source<'_>, layout: &mut Layout) {
        self.gathered.map.add_file(source.name, layout.lines.clone());
        self.gathered.map.reserve(layout.parts.len() + 1);
        self.gathered.map.place(layout.file, 0, None);
        self.gathered.inventory.diagnostics.extend_from_slice(&layout.diagnostics);
        let mut last_document = None;
        for part in &mut layout.parts {
            match part {
                Part::Document { range, is_item, read } => {
                    let document = self.read_document(&source.text[range.clone()], *is_item, read.take());
                    self.add_document(range.start, &document);
                    last_document = Some(document.id);
                    *read = self.keeps.for_next_reading.then_some(document);
                }
                Part::Cut { diagnostic, follows_partial_item } => {
                    self.add_cut(diagnostic, last_document.filter(|_| *follows_partial_item));
                }
            }
        }
    }

    /// A text that was read before is read again only if it could come out otherwise.
    fn read_document(&mut self, text: &str, is_item: bool, earlier: Option<Box<Document>>) -> Box<Document> {
        let default_namespace = self.default_namespace.clone();
        let surroundings = Surroundings { is_item, default_namespace, aliases: self.gathered.aliases };
        match earlier.or_else(|| self.spare.take(text)) {
            Some(document) if document.is_same_in(&surroundings) => document,
            _ => Document::read(next_id(self.last_id), text.into(), surroundings).into(),
        }
    }

    fn add_cut(&mut self, diagnostic: &Diagnostic, partial_item: Option<DocumentId>) {
        let workload = partial_item.map(|item| (Span::new(item, 0..0), Name::default()));
        let subject = Subject { namespace: None, workload };
        let gap = Gap { span: diagnostic.span, cause: Cause::CutList, bearing: Bearing::Anything, subject };
        self.gathered.inventory.gaps.push(gap);
        self.gathered.inventory.diagnostics.push(diagnostic.clone());
    }

    fn add_document(&mut self, offset: usize, document: &Document) {
        self.gathered.aliases.spend(document.alias_cost);
        let is_editable = document.is_editable && self.keeps.for_fixes;
        self.gathered.map.place(document.id, offset, is_editable.then(|| document.text.clone()));
        for object in &document.objects {
            if self.is_assumed_live {
                self.gathered.inventory.add_as_live(object)
            } else {
                self.gathered.inventory.add(object)
            }
        }
        self.gathered.inventory.diagnostics.extend_from_slice(&document.diagnostics);
        self.gathered.inventory.gaps.extend_from_slice(&document.gaps);
    }
}

fn next_id(last: &mut DocumentId) -> DocumentId {
    last.0 = last.0.wrapping_add(1);
    *last
}
