using System;

namespace Railod;

internal unsafe delegate Status Lister<T>(T* items, nuint capacity, nuint* count) where T : unmanaged;

// A lambda that takes its arguments this way captures nothing, and so is not allocated in each frame.
internal unsafe delegate Status Lister<in TSource, T>(TSource source, T* items, nuint capacity, nuint* count) where T : unmanaged;

/// <summary>A list that railod fills again in each frame. It allocates only when it grows.</summary>
public sealed unsafe class Listing<T> where T : unmanaged
{
    internal Listing() { }

    /// <summary>How many items it has.</summary>
    public int Count { get; internal set; }

    /// <summary>The array whose first <see cref="Count"/> items these are, to upload from.</summary>
    public T[] Items { get; private set; } = new T[1];

    /// <summary>One item.</summary>
    public ref readonly T this[int index] => ref Items[(uint)index < Count ? index : throw new ArgumentOutOfRangeException(nameof(index))];

    /// <summary>Lets <c>foreach</c> go through it.</summary>
    public Enumerator GetEnumerator() => new Enumerator(this);

    /// <summary>Makes room, with some to spare. The items are lost if it must grow.</summary>
    internal T[] Reserve(int count) => Items.Length >= count ? Items : Items = new T[count + count / 2];

    internal Listing<T> Fill<TSource>(TSource source, Lister<TSource, T> list)
    {
        for (Count = 0; ;)
        {
            nuint count;
            Status status;
            fixed (T* items = Items) status = list(source, items, (nuint)Items.Length, &count);
            if (status != Status.ShortBuffer)
            {
                status.Check();
                Count = (int)count;
                return this;
            }
            Reserve(checked((int)count));
        }
    }

    /// <summary>A place in a list.</summary>
    public struct Enumerator
    {
        private readonly Listing<T> list;
        private int index;

        internal Enumerator(Listing<T> list) => (this.list, index) = (list, -1);

        /// <summary>The item here.</summary>
        public ref readonly T Current => ref list.Items[index];

        /// <summary>Moves to the next, if there is one.</summary>
        public bool MoveNext() => ++index < list.Count;
    }
}

internal static unsafe class Lists
{
    /// <summary>A new array, for use while loading.</summary>
    public static T[] Read<T>(Lister<T> list) where T : unmanaged
    {
        var listing = new Listing<T>().Fill(list, (from, items, capacity, count) => from(items, capacity, count));
        var all = listing.Items;
        Array.Resize(ref all, listing.Count);
        return all;
    }

    /// <summary>How many things an array of the host's must cover.</summary>
    public static nuint Covering<T>(T[] array, int count, string name)
    {
        if (array == null) throw new ArgumentNullException(name);
        if ((uint)count > array.Length) throw new ArgumentException($"{count} are needed, and there are {array.Length}.", name);
        return (nuint)count;
    }
}
