using System;
using System.Text;

namespace Railod;

internal static unsafe class Utf8
{
    public static byte[] Encode(string text)
    {
        if (text == null) throw new ArgumentNullException(nameof(text));
        if (text.IndexOf('\0') >= 0) throw new ArgumentException("The text holds a zero.", nameof(text));
        return Encoding.UTF8.GetBytes(text + "\0");
    }

    public static string Decode(byte* text)
    {
        int length = 0;
        while (text[length] != 0) length++;
        return Encoding.UTF8.GetString(text, length);
    }

    public static string Read(Lister<byte> list) => Encoding.UTF8.GetString(Lists.Read(list)).TrimEnd('\0');

    public static string[] ReadLines(Lister<byte> list) => Read(list).Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries);
}
