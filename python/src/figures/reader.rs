//! Reads Python's plain values straight into serde's types. Unlike JSON, that carries NaN and bytes, and copies once.

use rustpython_vm::builtins::{PyBytes, PyDict, PyFloat, PyInt, PyList, PyStr, PyTuple};
use rustpython_vm::{AsObject, PyObjectRef, PyResult, VirtualMachine};
use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};

pub fn read<T: DeserializeOwned>(object: PyObjectRef, vm: &VirtualMachine) -> PyResult<T> {
    T::deserialize(Reader { object, vm }).map_err(|error| vm.new_value_error(format!("invalid figure: {error}")))
}

struct Reader<'a> {
    object: PyObjectRef,
    vm: &'a VirtualMachine,
}

type Entries<'de, 'a> = MapDeserializer<'de, std::vec::IntoIter<(Reader<'a>, Reader<'a>)>, Error>;

impl<'a> Reader<'a> {
    fn of(&self, object: PyObjectRef) -> Self {
        Self { object, vm: self.vm }
    }

    fn misfit(&self) -> Error {
        Error::custom(format!("a {} cannot be used here", self.object.class().name()))
    }

    fn text(&self) -> Option<std::borrow::Cow<'_, str>> {
        Some(self.object.downcast_ref::<PyStr>()?.to_string_lossy())
    }

    fn entries<'de>(&self) -> Result<Entries<'de, 'a>, Error> {
        let dict = self.object.downcast_ref::<PyDict>().ok_or_else(|| self.misfit())?;
        let entries: Vec<_> = dict.into_iter().map(|(key, value)| (self.of(key), self.of(value))).collect();
        Ok(MapDeserializer::new(entries.into_iter()))
    }

    fn items(&self) -> Result<Vec<Self>, Error> {
        let readers = |items: &[PyObjectRef]| items.iter().map(|item| self.of(item.clone())).collect();
        match self.object.downcast_ref::<PyTuple>() {
            Some(tuple) => Ok(readers(tuple.as_slice())),
            None => Ok(readers(&self.object.downcast_ref::<PyList>().ok_or_else(|| self.misfit())?.borrow_vec())),
        }
    }

    fn number(&self) -> Result<f64, Error> {
        match self.object.downcast_ref::<PyFloat>() {
            Some(float) => Ok(float.to_f64()),
            None => self.object.try_float(self.vm).map(|float| float.to_f64()).map_err(|_| self.misfit()),
        }
    }
}

impl<'de> IntoDeserializer<'de> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Each type is read only in the way that it asks for, which keeps the generated code small.
impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.object.downcast_ref::<PyInt>() {
            Some(int) => visitor.visit_i64(int.try_to_primitive(self.vm).map_err(|_| self.misfit())?),
            None => visitor.visit_str(&self.text().ok_or_else(|| self.misfit())?),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.object.clone().is_true(self.vm).map_err(|_| self.misfit())?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.vm.is_none(&self.object) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.object.downcast_ref::<PyBytes>() {
            Some(bytes) => visitor.visit_bytes(bytes.as_bytes()),
            None => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        SeqDeserializer::new(self.items()?.into_iter()).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.text() {
            Some(name) => visitor.visit_enum(name.as_ref().into_deserializer()),
            None => visitor.visit_enum(MapAccessDeserializer::new(self.entries()?)),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 char str string byte_buf unit unit_struct newtype_struct tuple_struct
        identifier ignored_any
    }
}
