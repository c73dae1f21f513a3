//! The parts of ONNX's messages that a graph needs. Unlike tract's, they leave tensors where they lie in the bundle.

use anyhow::{Context, Result, ensure};
use prost::Message;
use prost::bytes::Bytes;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{NodeProto, OperatorSetIdProto, TensorProto, ValueInfoProto};

/// The version of ONNX's operators that the blocks are written in.
pub const OPSET: i64 = 17;

/// ONNX's `ModelProto`.
#[derive(Clone, PartialEq, Message)]
pub struct Model {
    #[prost(int64, tag = "1")]
    pub ir_version: i64,
    #[prost(string, tag = "2")]
    pub producer_name: String,
    #[prost(message, required, tag = "7")]
    pub graph: Graph,
    #[prost(message, repeated, tag = "8")]
    pub opset_import: Vec<OperatorSetIdProto>,
}

/// ONNX's `GraphProto`.
#[derive(Clone, PartialEq, Message)]
pub struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub node: Vec<NodeProto>,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(message, repeated, tag = "5")]
    pub initializer: Vec<Initializer>,
    #[prost(message, repeated, tag = "11")]
    pub input: Vec<ValueInfoProto>,
    #[prost(message, repeated, tag = "12")]
    pub output: Vec<ValueInfoProto>,
}

/// ONNX's `TensorProto`, with raw data only.
#[derive(Clone, PartialEq, Message)]
pub struct Initializer {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    pub data_type: i32,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "9")]
    pub raw_data: Bytes,
}

impl Model {
    /// Reads a model without copying its tensors.
    pub fn from_bytes(bytes: Bytes) -> Result<Self> {
        Self::decode(bytes).context("the graph is not an ONNX model")
    }
}

impl Initializer {
    fn new(name: &str, data_type: DataType, shape: &[usize], bytes: Vec<u8>) -> Self {
        let dims = shape.iter().map(|&size| size as i64).collect();
        Self { dims, data_type: data_type.into(), name: name.into(), raw_data: bytes.into() }
    }

    pub fn from_f32(name: &str, shape: &[usize], values: &[f32]) -> Self {
        Self::new(name, DataType::Float, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn from_i64(name: &str, shape: &[usize], values: &[i64]) -> Self {
        Self::new(name, DataType::Int64, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn from_i8(name: &str, shape: &[usize], values: Vec<i8>) -> Self {
        Self::new(name, DataType::Int8, shape, values.into_iter().map(i8::cast_unsigned).collect())
    }

    pub fn from_u8(name: &str, shape: &[usize], values: Vec<u8>) -> Self {
        Self::new(name, DataType::Uint8, shape, values)
    }

    /// Its sizes, which are checked against the length of its data. None of them is zero.
    pub fn shape(&self) -> Result<Vec<usize>> {
        let width: usize = match DataType::try_from(self.data_type) {
            Ok(DataType::Int8 | DataType::Uint8) => 1,
            Ok(DataType::Float) => 4,
            Ok(DataType::Int64) => 8,
            _ => anyhow::bail!("the tensor {:?} is of a type that is not supported", self.name),
        };
        let shape: Vec<usize> = self.dims.iter().map(|&size| size.try_into().unwrap_or(0)).collect();
        let length = shape.iter().try_fold(width, |length, &size| length.checked_mul(size));
        ensure!(
            length == Some(self.raw_data.len()) && !self.raw_data.is_empty(),
            "the tensor {:?} does not have as many values as its shape says",
            self.name
        );
        Ok(shape)
    }

    fn bytes_of(&self, wanted: DataType) -> Result<&Bytes> {
        self.shape()?;
        ensure!(self.data_type == i32::from(wanted), "the tensor {:?} is not {}", self.name, wanted.as_str_name());
        Ok(&self.raw_data)
    }

    pub fn to_f32(&self) -> Result<Vec<f32>> {
        Ok(self.bytes_of(DataType::Float)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    pub fn to_i64(&self) -> Result<Vec<i64>> {
        Ok(self.bytes_of(DataType::Int64)?.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect())
    }

    /// Its values in two's complement, not copied.
    pub fn i8_bytes(&self) -> Result<&Bytes> {
        self.bytes_of(DataType::Int8)
    }
}

impl From<&Initializer> for TensorProto {
    fn from(Initializer { dims, data_type, name, raw_data }: &Initializer) -> Self {
        let (dims, name) = (dims.clone(), name.clone());
        Self { dims, data_type: *data_type, name, raw_data: raw_data.to_vec(), ..Self::default() }
    }
}
