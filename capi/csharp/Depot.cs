using System;

namespace Railod;

/// <summary>Loads files, each once. It may work on one thread while a world draws on another.</summary>
public sealed unsafe class Depot : Handle
{
    private delegate Status Loader(Depot depot, byte* path, out IntPtr made);

    /// <summary>A depot that prepares things for these settings, from the disk unless <paramref name="files"/> are given.</summary>
    public Depot(Settings settings, IFiles? files = null)
    {
        var callbacks = files == null ? default : FileCallbacks.For(files);
        Native.railod_depot_create(&settings, files == null ? null : &callbacks, out handle).Check();
    }

    /// <summary>Loads a train folder, or a model as a train of one car.</summary>
    public LoadedTrain Train(string path) => new LoadedTrain(Load(Native.railod_depot_train, path));

    /// <summary>Loads a model as scenery.</summary>
    public Prop Prop(string path) => new Prop(Load(Native.railod_depot_prop, path));

    /// <summary>Loads a CSV or RW route.</summary>
    public Route Route(string path) => new Route(Load(Native.railod_depot_route, path));

    /// <summary>The faults that loading has worked round since this was last called.</summary>
    public string[] TakeMessages() => Utf8.ReadLines((text, capacity, count) => Native.railod_depot_messages(this, text, capacity, count));

    /// <summary>Frees every model and texture that no handle and no world still holds.</summary>
    public void ReleaseUnused() => Native.railod_depot_release_unused(this).Check();

    private IntPtr Load(Loader load, string path)
    {
        IntPtr made;
        fixed (byte* text = Utf8.Encode(path)) load(this, text, out made).Check();
        return made;
    }
}

/// <summary>The cars of one train folder.</summary>
public sealed class LoadedTrain : Handle
{
    internal LoadedTrain(IntPtr made) : base(made) { }

    /// <summary>How many it has.</summary>
    public int Cars
    {
        get
        {
            Native.railod_loaded_train_cars(this, out var cars).Check();
            return cars;
        }
    }
}

/// <summary>A scenery model.</summary>
public sealed class Prop : Handle
{
    internal Prop(IntPtr made) : base(made) { }
}

/// <summary>A CSV or RW route.</summary>
public sealed class Route : Handle
{
    internal static readonly Route None = new Route(IntPtr.Zero);

    internal Route(IntPtr made) : base(made) { }
}
