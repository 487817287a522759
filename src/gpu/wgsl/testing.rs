//! Checks on shaders that need no device.

use super::Shader;
use std::path::PathBuf;
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::naga::{self, Module, Scalar, TypeInner};

pub(super) fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("shaders")
}

/// A file of `shaders/` with its imports added, and nothing set or unrolled.
pub(super) fn as_written(file: &'static str) -> String {
    let text = std::fs::read_to_string(folder().join(file)).unwrap();
    Shader::new(file).replace(file, text).with_imports()
}

/// Panics with the compiler's message unless `source` is valid on a device with only the given capabilities.
pub(crate) fn validate(label: &str, source: &str, capabilities: Capabilities) -> Module {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{label}: {}", error.emit_to_string(source)));
    if let Err(error) = Validator::new(ValidationFlags::all(), capabilities).validate(&module) {
        panic!("{label}: {}", error.emit_to_string(source));
    }
    module
}

/// Panics unless each entry point of `source` can be written as MSL, HLSL, SPIR-V and GLSL.
pub(crate) fn translate(label: &str, source: &str) {
    use ::naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
    let module = validate(label, source, Capabilities::SUBGROUP);
    let info = Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP).validate(&module).unwrap();
    let overrides = module.overrides.iter().map(|(_, constant)| (constant.name.clone().unwrap(), 1.0)).collect();
    for entry in &module.entry_points {
        let name = &entry.name;
        let stage = entry.stage;
        let (module, info) =
            pipeline_constants::process_overrides(&module, &info, Some((stage, name)), &overrides).unwrap();
        let failed = |language: &str, error: &dyn std::fmt::Debug| panic!("{name} of {label} in {language}: {error:?}");

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        match msl::write_string(&module, &info, &options, &Default::default()) {
            Ok((_, written)) => written
                .entry_point_names
                .iter()
                .filter_map(|name| name.as_ref().err())
                .for_each(|error| failed("MSL", error)),
            Err(error) => failed("MSL", &error),
        }

        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
        match hlsl::Writer::new(&mut String::new(), &options, &Default::default()).write(&module, &info, None) {
            Ok(written) => written
                .entry_point_names
                .iter()
                .filter_map(|name| name.as_ref().err())
                .for_each(|error| failed("HLSL", error)),
            Err(error) => failed("HLSL", &error),
        }

        let options = spv::Options { lang_version: (1, 3), ..Default::default() };
        if let Err(error) = spv::write_vec(&module, &info, &options, None) {
            failed("SPIR-V", &error);
        }

        let options = glsl::Options { version: glsl::Version::Desktop(430), ..Default::default() };
        let pipeline = glsl::PipelineOptions { shader_stage: stage, entry_point: name.clone(), multiview: None };
        let mut text = String::new();
        let writer = glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default());
        if let Err(error) = writer.and_then(|mut writer| writer.write()) {
            failed("GLSL", &error);
        }
    }
}

/// Asserts that a Rust struct has the size of a WGSL one, and that their fields agree in name, place and type.
/// List all the Rust fields but the padding.
macro_rules! assert_mirrors {
    ($rust:ty { $($field:ident),* }, $wgsl:literal in $file:literal) => {{
        use $crate::gpu::wgsl::testing::{Field, layout_in_wgsl};
        let fields = vec![$(
            Field::of(stringify!($field), std::mem::offset_of!($rust, $field), |value: &$rust| &value.$field)
        ),*];
        assert_eq!((fields, size_of::<$rust>()), layout_in_wgsl($file, $wgsl), "{} in {}", $wgsl, $file);
    }};
}
pub(crate) use assert_mirrors;

#[derive(Debug, PartialEq)]
pub(crate) struct Field {
    name: String,
    offset: usize,
    size: usize,
    scalar: Scalar,
}

impl Field {
    /// `_access` only tells the compiler the field's type.
    pub fn of<S, F: Scalars>(name: &str, offset: usize, _access: fn(&S) -> &F) -> Self {
        Self { name: name.into(), offset, size: size_of::<F>(), scalar: F::SCALAR }
    }
}

/// A type that is made of one kind of number.
pub(crate) trait Scalars {
    const SCALAR: Scalar;
}

impl Scalars for u32 {
    const SCALAR: Scalar = Scalar::U32;
}

impl Scalars for i32 {
    const SCALAR: Scalar = Scalar::I32;
}

impl Scalars for f32 {
    const SCALAR: Scalar = Scalar::F32;
}

impl<T: Scalars, const N: usize> Scalars for [T; N] {
    const SCALAR: Scalar = T::SCALAR;
}

/// The fields and the size of a struct.
pub(crate) fn layout_in_wgsl(file: &'static str, name: &str) -> (Vec<Field>, usize) {
    let module = validate(file, &as_written(file), Capabilities::SUBGROUP);
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
    let Some(TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
        panic!("{file} has no struct {name}");
    };
    let mut fields = Vec::new();
    for member in members {
        let ty = &module.types[member.ty].inner;
        fields.push(Field {
            name: member.name.clone().unwrap(),
            offset: member.offset as usize,
            size: ty.size(module.to_ctx()) as usize,
            scalar: first_scalar(&module, ty),
        });
    }
    (fields, *span as usize)
}

fn first_scalar(module: &Module, ty: &TypeInner) -> Scalar {
    match ty {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) | TypeInner::Vector { scalar, .. } => *scalar,
        TypeInner::Array { base, .. } => first_scalar(module, &module.types[*base].inner),
        TypeInner::Struct { members, .. } => first_scalar(module, &module.types[members[0].ty].inner),
        other => panic!("the host has no mirror for {other:?}"),
    }
}
