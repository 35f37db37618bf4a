//! Pipelines, each compiled when a frame first needs it.

use std::collections::HashMap;

use wgpu::{BindingType, BufferBindingType, ShaderStages, VertexStepMode};

use super::geometry::GpuVertex;
use crate::{Instance, Pass, Sprite};

pub(super) const SAMPLES: u32 = 4;
pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

const FRAME: &str = include_str!("shaders/frame.wgsl");
const SURFACE: &str = concat!(
    include_str!("shaders/texture.wgsl"),
    include_str!("shaders/lights.wgsl"),
    include_str!("shaders/surface.wgsl")
);

/// Adds colour times alpha.
const ADD: wgpu::BlendState = wgpu::BlendState {
    color: wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::SrcAlpha,
        dst_factor: wgpu::BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
    alpha: wgpu::BlendComponent::OVER,
};

/// What a batch needs of `surface.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Features {
    pub(super) pass: Pass,
    pub(super) jointed: bool,
    pub(super) textured: bool,
    pub(super) dithered: bool,
    pub(super) lit: bool,
    pub(super) projectors: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Program {
    Surface(Features),
    Sky,
    Sprites,
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    pub(super) frame_layout: wgpu::BindGroupLayout,
    pub(super) depth_layout: wgpu::BindGroupLayout,
    surface: wgpu::ShaderModule,
    compiled: HashMap<Program, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let atlas = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let depth = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: true,
        };
        let frame_layout = layout(
            device,
            &[
                (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform)),
                (ShaderStages::FRAGMENT, atlas),
                (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
                (ShaderStages::VERTEX, storage),
                (ShaderStages::FRAGMENT, storage),
                (ShaderStages::FRAGMENT, storage),
                (ShaderStages::FRAGMENT, storage),
            ],
        );
        Self {
            device: device.clone(),
            format,
            frame_layout,
            depth_layout: layout(device, &[(ShaderStages::VERTEX, depth)]),
            surface: module(device, SURFACE),
            compiled: HashMap::new(),
        }
    }

    pub(super) fn get(&mut self, program: Program) -> &wgpu::RenderPipeline {
        if !self.compiled.contains_key(&program) {
            self.compiled.insert(program, self.compile(program));
        }
        &self.compiled[&program]
    }

    fn compile(&self, program: Program) -> wgpu::RenderPipeline {
        const INSTANCE: [wgpu::VertexAttribute; 5] = wgpu::vertex_attr_array![9 => Float32x3, 10 => Float32x4, 11 => Float32x2, 12 => Uint32, 13 => Uint32];
        const SPRITE: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
            0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32, 4 => Float32x3, 5 => Uint32,
        ];
        let buffer = |stride: usize, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let mut constants = Vec::new();
        let (module, buffers, pass) = match program {
            Program::Sky => {
                (module(&self.device, include_str!("shaders/sky.wgsl")), vec![], Pass::Opaque)
            }
            Program::Sprites => (
                module(&self.device, include_str!("shaders/sprite.wgsl")),
                vec![buffer(size_of::<Sprite>(), VertexStepMode::Instance, &SPRITE[..])],
                Pass::Additive,
            ),
            Program::Surface(Features { pass, jointed, textured, dithered, lit, projectors }) => {
                let switches = [
                    ("JOINTED", jointed),
                    ("TEXTURED", textured),
                    ("DITHERED", dithered),
                    ("LIT", lit),
                    ("PROJECTORS", projectors),
                ];
                constants.extend(switches.map(|(name, on)| (name, f64::from(on))));
                constants.push(("PASS", f64::from(pass as u8)));
                let vertices = buffer(
                    size_of::<GpuVertex>(),
                    VertexStepMode::Vertex,
                    &GpuVertex::ATTRIBUTES[..],
                );
                (
                    self.surface.clone(),
                    vec![
                        vertices,
                        buffer(size_of::<Instance>(), VertexStepMode::Instance, &INSTANCE[..]),
                    ],
                    pass,
                )
            }
        };
        // Sprites go over the resolved picture, and read the depth that the others test against.
        let overlay = program == Program::Sprites;
        let groups = [Some(&self.frame_layout), Some(&self.depth_layout)];
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups[..1 + usize::from(overlay)],
            ..Default::default()
        });
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let blend = match pass {
            Pass::Opaque | Pass::CutOut => None,
            Pass::Glass => Some(wgpu::BlendState::ALPHA_BLENDING),
            Pass::Additive => Some(ADD),
        };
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
                topology: if overlay {
                    wgpu::PrimitiveTopology::TriangleStrip
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                front_face: wgpu::FrontFace::Cw,
                cull_mode: matches!(program, Program::Surface(_)).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: (!overlay).then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(blend.is_none() && program != Program::Sky),
                depth_compare: Some(match program {
                    Program::Sky => wgpu::CompareFunction::Always,
                    _ => wgpu::CompareFunction::GreaterEqual,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if overlay { 1 } else { SAMPLES },
                alpha_to_coverage_enabled: pass == Pass::CutOut,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.format,
                    blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn module(device: &wgpu::Device, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(format!("{FRAME}{source}").into());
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
