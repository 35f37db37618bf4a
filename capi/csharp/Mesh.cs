using System;

namespace Railod;

/// <summary>An image: rows from the top, four bytes a pixel, in sRGB with straight alpha last.</summary>
public sealed unsafe class Texture : Handle
{
    internal Texture(IntPtr made) : base(made) { }

    /// <summary>Copies an image.</summary>
    public Texture(int width, int height, byte[] rgba)
    {
        var size = new Size { Width = (uint)width, Height = (uint)height };
        fixed (byte* bytes = rgba) Native.railod_texture_create(size, bytes, (nuint)rgba.Length, out handle).Check();
    }

    /// <summary>Its size.</summary>
    public Size Size
    {
        get
        {
            Native.railod_texture_size(this, out var size).Check();
            return size;
        }
    }

    /// <summary>A copy of its bytes.</summary>
    public byte[] Bytes() => Lists.Read<byte>((items, capacity, count) => Native.railod_texture_bytes(this, items, capacity, count));
}

/// <summary>Indexed triangles: a stand-in, or one of a world's shapes. Each method returns a copy.</summary>
public sealed unsafe class Mesh : Handle
{
    internal Mesh(IntPtr made) : base(made) { }

    /// <summary>Its vertices.</summary>
    public Vertex[] Vertices() => Lists.Read<Vertex>((items, capacity, count) => Native.railod_mesh_vertices(this, items, capacity, count));

    /// <summary>Three for each triangle.</summary>
    public int[] Indices() => Lists.Read<int>((items, capacity, count) => Native.railod_mesh_indices(this, (uint*)items, capacity, count));

    /// <summary>Its groups. In a stand-in, each is one material's.</summary>
    public Group[] Groups() => Lists.Read<Group>((items, capacity, count) => Native.railod_mesh_groups(this, items, capacity, count));

    /// <summary>Its materials.</summary>
    public Textured[] Materials() => Lists.Read<Textured>((items, capacity, count) => Native.railod_mesh_materials(this, items, capacity, count));

    /// <summary>A texture that one of its materials names.</summary>
    public Texture Texture(ulong id)
    {
        Native.railod_mesh_texture(this, id, out var made).Check();
        return new Texture(made);
    }
}

public partial struct Vertex
{
    /// <summary>One linear colour, for a host whose vertices cannot glow. <see cref="Color"/> alone leaves a lit saloon black.</summary>
    public readonly Vec3 ColorByDay => new Vec3(Color.X + Emissive.X * ByDay, Color.Y + Emissive.Y * ByDay, Color.Z + Emissive.Z * ByDay);
}
