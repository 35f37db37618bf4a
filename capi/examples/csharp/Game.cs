// Stands for a simulator with meshes of its own. It knows nothing of railod.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Game;

sealed class Image
{
    public int Width, Height;
    public byte[] Rgba;
}

sealed class Patch
{
    public int State;
    public Image Image;
    public float[] Color, Glow;
    public bool IsAdditive, IsTwoSided, Repeats;
    /// <summary>x, y, z, u and v.</summary>
    public float[][] Corners;
    public int[] Indices;
}

enum Mount { Body = 0, Bogie = 2, Coupler = 3 }

sealed class Node
{
    public string Path;
    public Mount Mount;
    public int State;
    public bool Moves;
    public Patch[] Patches = Array.Empty<Patch>();
    /// <summary>Its shader keeps the pixels whose dither threshold is in this range.</summary>
    public (float From, float To) Dither;
}

sealed class Car
{
    public int Index;
    public string Folder;
    public (double X, double Y, double Z) Middle;
    public readonly List<Node> Nodes = new List<Node>();

    /// <summary>Reads the file that ../tour/mesh_file.rs describes.</summary>
    public Car(int index, string folder, string meshFile)
    {
        (Index, Folder) = (index, folder);
        using var file = new BinaryReader(File.OpenRead(meshFile));
        T[] Many<T>(int count, Func<T> read) => Enumerable.Range(0, count).Select(_ => read()).ToArray();
        int Int() => file.ReadInt32();
        float[] Floats(int count) => Many(count, file.ReadSingle);

        var images = Many(Int(), () =>
        {
            var image = new Image { Width = Int(), Height = Int() };
            image.Rgba = file.ReadBytes(4 * image.Width * image.Height);
            return image;
        });
        Patch ReadPatch() => new Patch
        {
            State = Int(), Image = images.ElementAtOrDefault(Int()), Color = Floats(4), Glow = Floats(3),
            IsAdditive = Int() != 0, IsTwoSided = Int() != 0, Repeats = Int() != 0,
            Corners = Many(Int(), () => Floats(5)), Indices = Many(Int(), Int),
        };
        Nodes.AddRange(Many(Int(), () => new Node
        {
            Path = Encoding.UTF8.GetString(file.ReadBytes(4 * Int())).TrimEnd('\0'),
            Mount = (Mount)Int(), State = Int(), Moves = Int() != 0, Patches = Many(Int(), ReadPatch),
        }));
    }

    /// <summary>Adds a node for a model file, or returns null if there is none.</summary>
    public Node Load(string path) => File.Exists(Path.Combine(Folder, path)) ? Add(new Node { Path = path }) : null;

    /// <summary>Adds a node of x, y, z, red, green and blue for each corner.</summary>
    public Node Add(string name, IEnumerable<float[]> corners, int[] indices) =>
        Add(new Node { Path = name, Patches = new[] { new Patch { Corners = corners.ToArray(), Indices = indices } } });

    Node Add(Node node)
    {
        Nodes.Add(node);
        return node;
    }
}
