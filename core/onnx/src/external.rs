//! Tensors whose bytes lie in files beside the model.

use crate::proto::{Graph, Tensor};
use gradbook_core::{Result, bail, ensure};
use prost::bytes::Bytes;
use std::collections::HashMap;

pub struct Folder<'a> {
    read: &'a mut dyn FnMut(&str) -> Result<Vec<u8>>,
    /// Each file, and how many of its bytes no tensor has taken yet.
    files: HashMap<String, (Bytes, usize)>,
}

impl<'a> Folder<'a> {
    pub fn new(read: &'a mut dyn FnMut(&str) -> Result<Vec<u8>>) -> Self {
        Self { read, files: HashMap::new() }
    }

    /// Gives every tensor of the graph its bytes.
    pub fn fill(&mut self, graph: &mut Graph) -> Result<()> {
        graph.initializer.iter_mut().try_for_each(|tensor| self.fill_tensor(tensor))?;
        for attribute in graph.node.iter_mut().flat_map(|node| &mut node.attribute) {
            attribute.t.iter_mut().try_for_each(|tensor| self.fill_tensor(tensor))?;
            attribute.g.iter_mut().try_for_each(|graph| self.fill(graph))?;
        }
        Ok(())
    }

    fn fill_tensor(&mut self, tensor: &mut Tensor) -> Result<()> {
        if !std::mem::take(&mut tensor.is_external) {
            return Ok(());
        }
        let (name, entries) = (&tensor.name, std::mem::take(&mut tensor.external_data));
        let entry = |key: &str| entries.iter().find(|pair| pair.key == key).map(|pair| pair.value.as_str());
        let given = entry("location").unwrap_or_default();
        let parts: Vec<&str> = given.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let is_inside = !given.starts_with(['/', '\\']) && !given.contains([':', '\0']) && !parts.contains(&"..");
        ensure!(
            is_inside && !parts.is_empty(),
            Value,
            "the data of {name:?} is at {given:?}, outside the model's folder"
        );
        let location = parts.join("/");
        let (file, left) = match self.files.get_mut(&location) {
            Some(known) => known,
            None => {
                let file = Bytes::from((self.read)(&location)?);
                self.files.entry(location).or_insert((file.clone(), file.len()))
            }
        };
        let number = |key, default| entry(key).map_or(Some(default), |text| text.parse::<usize>().ok());
        let range = number("offset", 0)
            .and_then(|start| Some(start..start.checked_add(number("length", file.len().saturating_sub(start))?)?));
        let Some(range) = range.filter(|range| range.end <= file.len()) else {
            bail!(Value, "the data of {name:?} is not within the {} bytes of {given:?}", file.len());
        };
        ensure!(range.len() <= *left, Value, "the tensors in {given:?} claim more than its {} bytes", file.len());
        *left -= range.len();
        tensor.raw_data = Some(file.slice(range));
        Ok(())
    }
}
