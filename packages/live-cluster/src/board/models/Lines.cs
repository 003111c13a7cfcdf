// Puts a UART on a pty. Renode's own terminal hands each byte from thread to thread, which on a busy
// machine is slower than the real line, so that senders repeat themselves until nothing gets through.

using System.Collections.Concurrent;
using System.IO;
using System.Threading;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals;
using Antmicro.Renode.Peripherals.UART;
using Antmicro.Renode.Utilities;

namespace Antmicro.Renode.Backends.Terminals
{
    public static class Lines
    {
        public static void CreateLine(this Emulation emulation, IUART uart, string link)
        {
            var pty = new PtyUnixStream();
            File.CreateSymbolicLink(link, pty.SlaveName);
            var arrived = new BlockingCollection<byte[]>(1);
            new Thread(() => Read(pty, arrived)) { IsBackground = true }.Start();
            var sent = new MemoryStream();
            uart.CharReceived += sent.WriteByte;
            // Between two quanta, when the CPU stands still.
            uart.GetMachine().LocalTimeSource.SyncHook += _ =>
            {
                if(sent.Length > 0) pty.Write(sent.GetBuffer(), 0, (int)sent.Length);
                sent.SetLength(0);
                if(!arrived.TryTake(out var bytes)) return;
                foreach(var each in bytes) uart.WriteChar(each);
            };
        }

        private static void Read(Stream pty, BlockingCollection<byte[]> arrived)
        {
            var buffer = new byte[BytesPerQuantum];
            try
            {
                while(true) arrived.Add(buffer[..pty.Read(buffer, 0, buffer.Length)]);
            }
            catch(IOException)
            {
                // The emulator is ending.
            }
        }

        private const int BytesPerQuantum = 128;
    }
}
