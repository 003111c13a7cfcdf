using System;
using System.Linq;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Time;

namespace Antmicro.Renode.Peripherals.Stm32f7
{
    // The controller. It erases any sector but the first, and checks the writes to those of `Storage`.
    public class FlashController : IDoubleWordPeripheral, IKnownSize
    {
        public FlashController(IMachine machine, Rcc rcc, ICPU cpu)
        {
            this.machine = machine;
            this.rcc = rcc;
            this.cpu = cpu;
            Reset();
        }

        public long Size => 0x400;

        // How long the erase of a large sector stalls the CPU. The datasheet has 1 s as typical and 2 s at most.
        public int EraseMillis { get; set; } = 1000;
        public bool IsWriteProtected { get; set; }
        public bool IsLocked => control >> 31 != 0;

        public void Reset() => (control, status, keysTaken, isBusy) = (1u << 31, 0, 0, false);

        public uint ReadDoubleWord(long offset)
        {
            if(offset == Access) return rcc.WaitStates;
            if(offset != Status) return offset == Control ? control : 0;
            var value = isBusy ? 1u << 16 : status;
            isBusy = false;
            return value;
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            if(offset == Access && rcc.CoreMhz <= 30 * ((value & 15) + 1)) rcc.WaitStates = value & 15;
            else if(offset == Keys) TakeKey(value);
            else if(offset == Status) status &= ~value;
            else if(offset != Control) rcc.Refuse($"FLASH: 0x{value:X} written to 0x{offset:X}");
            else if(IsLocked || isBusy) rcc.Refuse("FLASH: CR written while locked or busy");
            else Command(value);
        }

        internal bool Programs(int width)
        {
            if((control & 0x80000007) != 1) return Fail(7, "a write without PG");
            if(1 << (int)(control >> 8 & 3) != width) return Fail(6, "a write of another width than PSIZE");
            return Begin();
        }

        // Takes the offset in flash and the length. False if that is not storage.
        internal Func<long, long, bool> Erase;

        private void TakeKey(uint key)
        {
            var isExpected = IsLocked && key == (keysTaken == 0 ? 0x45670123 : 0xCDEF89AB) && keysTaken >= 0;
            keysTaken = isExpected ? keysTaken + 1 : -1;
            if(!isExpected) rcc.Refuse("FLASH: a wrong key, which locks it until a reset");
            if(keysTaken == 2) (control, keysTaken) = (0, 0);
        }

        private void Command(uint value)
        {
            control = value & ~Start;
            if((value & Start) == 0) return;
            var sector = value >> 3 & 15;
            if((value & 7) != 2 || (value >> 8 & 3) == 3) Fail(7, "not the erase of a sector, or one that needs VPP");
            else if(!Begin()) return;
            else if(sector == 0 || sector > 7) rcc.Refuse($"FLASH: sector {sector} erased");
            else EraseSector(sector);
        }

        private void EraseSector(uint sector)
        {
            var (start, length) = (SectorStarts[sector], SectorStarts[sector + 1] - SectorStarts[sector]);
            // Renode runs code only from plain memory, so that is what holds the images.
            if(!Erase(start, length)) machine.SystemBus.WriteBytes(Enumerable.Repeat((byte)0xFF, (int)length).ToArray(), (ulong)(FlashStart + start));
            Stall((ulong)(EraseMillis * length / LargeSector));
        }

        private bool Begin()
        {
            isBusy = true;
            if(IsWriteProtected) status |= 1u << 4;
            return !IsWriteProtected;
        }

        private void Stall(ulong millis)
        {
            cpu.IsHalted = true;
            machine.ScheduleAction(TimeInterval.FromMilliseconds(millis), _ => cpu.IsHalted = false);
        }

        private bool Fail(int flag, string what)
        {
            status |= 1u << flag;
            return rcc.Refuse($"FLASH: {what}");
        }

        private const long Access = 0x00, Keys = 0x04, Status = 0x0C, Control = 0x10, LargeSector = 256 * 1024, FlashStart = 0x08000000;
        private static readonly long[] SectorStarts = { 0, 0x8000, 0x10000, 0x18000, 0x20000, 0x40000, 0x80000, 0xC0000, 0x100000 };
        private const uint Start = 1u << 16;
        private readonly IMachine machine;
        private readonly Rcc rcc;
        private readonly ICPU cpu;
        private uint control, status;
        private int keysTaken;
        private bool isBusy;
    }

    // A write can only clear bits, and a reset changes nothing.
    public class Storage : IBytePeripheral, IWordPeripheral, IDoubleWordPeripheral, IKnownSize
    {
        public Storage(FlashController controller, long offsetInFlash, long size)
        {
            this.controller = controller;
            bytes = new byte[size];
            Array.Fill(bytes, (byte)0xFF);
            controller.Erase = (offset, length) =>
            {
                var start = offset - offsetInFlash;
                if(start < 0 || start + length > size) return false;
                Array.Fill(bytes, (byte)0xFF, (int)start, (int)length);
                return true;
            };
        }

        public long Size => bytes.Length;
        public void Reset() { }

        public byte ReadByte(long offset) => bytes[offset];
        public ushort ReadWord(long offset) => BitConverter.ToUInt16(bytes, (int)offset);
        public uint ReadDoubleWord(long offset) => BitConverter.ToUInt32(bytes, (int)offset);
        public void WriteByte(long offset, byte value) => Program(offset, value, 1);
        public void WriteWord(long offset, ushort value) => Program(offset, value, 2);
        public void WriteDoubleWord(long offset, uint value) => Program(offset, value, 4);

        private void Program(long offset, uint value, int width)
        {
            if(!controller.Programs(offset % width == 0 ? width : 0)) return;
            for(var index = 0; index < width; index++) bytes[offset + index] &= (byte)(value >> 8 * index);
        }

        private readonly FlashController controller;
        private readonly byte[] bytes;
    }
}
