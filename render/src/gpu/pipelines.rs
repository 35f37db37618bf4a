//! Pipelines, each compiled once.

use std::collections::HashMap;

use railod_world::mesh::{CUT_OUT_THRESHOLD, SOLID_ALPHA};
use railod_world::{Blend, Instance, Sprite};
use wgpu::{BindingType, BufferBindingType, ShaderStages, TextureFormat, VertexStepMode};

use super::device::Gpu;
use super::layout::PassLayout;
use super::vertex::GpuVertex;

const FRAME: &str = include_str!("shaders/frame.wgsl");
const SURFACE: &str = concat!(
    include_str!("shaders/texture.wgsl"),
    include_str!("shaders/lights.wgsl"),
    include_str!("shaders/surface.wgsl")
);
const INSTANCE: [wgpu::VertexAttribute; 5] = wgpu::vertex_attr_array![9 => Float32x3, 10 => Float32x4, 11 => Float32x2, 12 => Uint32, 13 => Uint32];
const SPRITE: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
    0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32, 4 => Float32x3, 5 => Uint32,
];

/// Adds in the dark, and less on a bright sky, as adding light does to stored values.
const SCREEN: wgpu::BlendState = wgpu::BlendState {
    color: wgpu::BlendComponent {
        dst_factor: wgpu::BlendFactor::OneMinusSrc,
        ..wgpu::BlendComponent::OVER
    },
    alpha: wgpu::BlendComponent::OVER,
};

/// What a draw needs of `surface.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Features {
    pub(super) pass: Blend,
    pub(super) jointed: bool,
    pub(super) textured: bool,
    pub(super) dithered: bool,
    pub(super) lit: bool,
    pub(super) projectors: bool,
    pub(super) on_route: bool,
    /// It lies at the far plane.
    pub(super) backdrop: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Batch(Features),
    /// Like a batch, but each vertex has an instance of its own.
    Panes(Features),
    Sky,
    Sprites,
    /// Copies a finished picture to an sRGB target.
    Decode,
}

/// What a pipeline takes from a pass: its formats, its samples, and whether depth is reversed.
type Attachments = (Option<TextureFormat>, TextureFormat, u32, bool);

pub(super) struct Pipelines {
    device: wgpu::Device,
    /// On OpenGL, wgpu cannot read a texture of several samples.
    pub(super) reads_samples: bool,
    pub(super) frame_layout: wgpu::BindGroupLayout,
    pub(super) sampler: wgpu::Sampler,
    surface: wgpu::ShaderModule,
    compiled: HashMap<(Attachments, Program), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let device = &gpu.device;
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let atlas = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let bindings = [
            (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform)),
            (ShaderStages::FRAGMENT, atlas),
            (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
            (ShaderStages::VERTEX, storage),
            (ShaderStages::FRAGMENT, storage),
            (ShaderStages::FRAGMENT, storage),
            (ShaderStages::FRAGMENT, storage),
        ];
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        Self {
            device: device.clone(),
            reads_samples: !gpu.is_opengl(),
            frame_layout: layout(device, &bindings),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                ..Default::default()
            }),
            surface: module(device, SURFACE),
            compiled: HashMap::new(),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.compiled.len()
    }

    /// `None` if it was compiled before.
    pub(super) fn get_new(
        &mut self,
        pass: &PassLayout,
        program: Program,
    ) -> Option<wgpu::RenderPipeline> {
        (!self.compiled.contains_key(&key(pass, program))).then(|| self.get(pass, program))
    }

    pub(super) fn get(&mut self, pass: &PassLayout, program: Program) -> wgpu::RenderPipeline {
        let key = key(pass, program);
        self.compiled.get(&key).cloned().unwrap_or_else(|| {
            let pipeline = self.compile(pass, program);
            self.compiled.insert(key, pipeline.clone());
            pipeline
        })
    }

    /// For the texture of an earlier pass.
    fn source_layout(&self, stage: ShaderStages, multisampled: bool) -> wgpu::BindGroupLayout {
        let sample_type = wgpu::TextureSampleType::Float { filterable: false };
        let view_dimension = wgpu::TextureViewDimension::D2;
        layout(
            &self.device,
            &[(stage, BindingType::Texture { sample_type, view_dimension, multisampled })],
        )
    }

    fn compile(&self, pass: &PassLayout, program: Program) -> wgpu::RenderPipeline {
        let buffer = |stride: usize, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let has_coverage = pass.samples > 1 && pass.color.is_some();
        let mut constants = vec![("STORED", f64::from(pass.takes_stored_values()))];
        let (mut source_binding, mut buffers, mut blend, mut is_cut_out) =
            (None, Vec::new(), None, false);
        let module = match program {
            Program::Sky => module(&self.device, include_str!("shaders/sky.wgsl")),
            Program::Decode => {
                source_binding = Some(self.source_layout(ShaderStages::FRAGMENT, false));
                module(&self.device, include_str!("shaders/decode.wgsl"))
            }
            Program::Sprites => {
                let samples = if self.reads_samples { pass.samples } else { 1 };
                source_binding = Some(self.source_layout(ShaderStages::VERTEX, samples > 1));
                buffers.push(buffer(size_of::<Sprite>(), VertexStepMode::Instance, &SPRITE[..]));
                blend = Some(SCREEN);
                // Not as a depth texture, whose texels GLSL can only compare.
                let kind = if samples > 1 { "texture_multisampled_2d" } else { "texture_2d" };
                let prelude =
                    format!("alias Depths = {kind}<f32>;\nconst DEPTH_SAMPLES = {samples}u;\n");
                module(&self.device, &(prelude + include_str!("shaders/sprite.wgsl")))
            }
            Program::Batch(features) | Program::Panes(features) => {
                let switches = [
                    ("JOINTED", features.jointed),
                    ("TEXTURED", features.textured),
                    ("DITHERED", features.dithered),
                    ("LIT", features.lit),
                    ("PROJECTORS", features.projectors),
                    ("ON_ROUTE", features.on_route),
                    ("BACKDROP", features.backdrop),
                ];
                constants.extend(switches.map(|(name, on)| (name, f64::from(on))));
                constants.push(("PASS", f64::from(features.pass as u8)));
                constants
                    .push(("COVERAGE_STEPS", if has_coverage { pass.samples.into() } else { 1.0 }));
                let step = if matches!(program, Program::Panes(_)) {
                    VertexStepMode::Vertex
                } else {
                    VertexStepMode::Instance
                };
                buffers.push(buffer(
                    size_of::<GpuVertex>(),
                    VertexStepMode::Vertex,
                    &GpuVertex::ATTRIBUTES[..],
                ));
                buffers.push(buffer(size_of::<Instance>(), step, &INSTANCE[..]));
                blend = (features.pass >= Blend::Glass)
                    .then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
                is_cut_out = features.pass == Blend::CutOut;
                self.surface.clone()
            }
        };
        // Sprites go over the resolved picture, and read the depth that the others test against.
        let (is_overlay, is_sky) = (source_binding.is_some(), program == Program::Sky);
        let groups = [Some(&self.frame_layout), source_binding.as_ref()];
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups[..1 + usize::from(is_overlay)],
            ..Default::default()
        });
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let write_mask = wgpu::ColorWrites::ALL;
        let target =
            pass.color.map(|format| Some(wgpu::ColorTargetState { format, blend, write_mask }));
        use wgpu::{CompareFunction::*, PrimitiveTopology::*};
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{program:?}")),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: options.clone(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: if is_overlay { TriangleStrip } else { TriangleList },
                front_face: wgpu::FrontFace::Cw,
                cull_mode: (!is_overlay && !is_sky).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: (!is_overlay).then(|| wgpu::DepthStencilState {
                format: pass.depth,
                depth_write_enabled: Some(blend.is_none() && !is_sky),
                depth_compare: Some(if pass.range.is_reversed { GreaterEqual } else { LessEqual }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_overlay { 1 } else { pass.samples },
                alpha_to_coverage_enabled: is_cut_out && has_coverage,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: options,
                targets: target.as_slice(),
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn key(pass: &PassLayout, program: Program) -> (Attachments, Program) {
    ((pass.color, pass.depth, pass.samples, pass.range.is_reversed), program)
}

fn module(device: &wgpu::Device, source: &str) -> wgpu::ShaderModule {
    let thresholds = format!(
        "const CUT_OUT_THRESHOLD = {CUT_OUT_THRESHOLD};\nconst SOLID_ALPHA = {SOLID_ALPHA};\n"
    );
    let source = wgpu::ShaderSource::Wgsl(format!("{thresholds}{FRAME}{source}").into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

fn layout(
    device: &wgpu::Device,
    bindings: &[(ShaderStages, BindingType)],
) -> wgpu::BindGroupLayout {
    let entry = |(&(visibility, ty), binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

pub(super) fn bind<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
