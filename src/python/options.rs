//! Arguments that several calls share. Each struct is a dict in Python.

use crate::engine::choice::Resources;
use crate::simulation::choice;
use crate::studies::gauge::Measuring;
use pyo3::prelude::*;
use teem_core::error::{Error, Result};
use teem_core::numbers::parse_bytes;

/// Reads an argument, if it was given. An error names it.
pub(super) fn parsed<T>(name: &str, text: &Option<String>, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    text.as_deref().map(parse).transpose().map_err(|error| error.in_context(name))
}

pub(super) fn checked_threads(threads: Option<i64>) -> Result<Option<usize>> {
    if threads.is_some_and(|threads| !(1..=Resources::MOST_THREADS).contains(&threads)) {
        return Err(Error::invalid(format!("threads must be from 1 to {}", Resources::MOST_THREADS)));
    }
    Ok(threads.map(|threads| threads as usize))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct ResourceOptions {
    engine: Option<String>,
    threads: Option<i64>,
    adapter: Option<String>,
    memory: Option<String>,
}

impl ResourceOptions {
    pub fn resources(&self) -> Result<Resources> {
        Ok(Resources {
            engine: parsed("engine", &self.engine, choice)?.unwrap_or_default(),
            threads: checked_threads(self.threads)?,
            adapter: self.adapter.clone(),
            memory: parsed("memory", &self.memory, parse_bytes)?,
            ..Resources::default()
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct SeriesOptions {
    every: Option<String>,
    columns: Vec<String>,
    flip: Vec<(i64, i64)>,
}

impl SeriesOptions {
    pub fn measuring(&self) -> Result<Measuring> {
        let column = |name: &String| choice(name).map_err(|error| error.in_context("columns"));
        Ok(Measuring {
            interval: parsed("every", &self.every, str::parse)?.unwrap_or_default(),
            columns: self.columns.iter().map(column).collect::<Result<_>>()?,
            flips: self.flip.clone(),
        })
    }
}
