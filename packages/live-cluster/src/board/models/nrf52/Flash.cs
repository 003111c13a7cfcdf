using System;
using System.Linq;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Nrf52
{
    public class Nvmc : Model
    {
        public Nvmc(IMachine machine) : base(machine) { }

        public bool MayWrite => registers[Configuration] == 1;

        public override uint ReadDoubleWord(long offset) => offset == Ready ? 1 : base.ReadDoubleWord(offset);

        protected override void Store(long offset, uint value)
        {
            base.Store(offset, value);
            if(offset != ErasePage || registers[Configuration] != 2 || value % Flash.PageSize != 0) return;
            var found = bus.WhatIsAt(value);
            if(found?.Peripheral is Flash flash) flash.ErasePage((int)(value - found.RegistrationPoint.Range.StartAddress));
            // Renode runs code only from plain memory, so that is what holds the images.
            else if(found?.RegistrationPoint.Range.StartAddress == 0) bus.WriteBytes(Enumerable.Repeat((byte)0xFF, Flash.PageSize).ToArray(), value);
        }

        private const long Ready = 0x400, Configuration = 0x504, ErasePage = 0x508;
    }

    // Flash that holds no code. It changes by whole words, from 1 to 0, and outlasts a reset.
    public class Flash : IBytePeripheral, IWordPeripheral, IDoubleWordPeripheral, IKnownSize
    {
        public Flash(Nvmc controller, int size)
        {
            this.controller = controller;
            bytes = new byte[size];
            Array.Fill(bytes, (byte)0xFF);
        }

        public const int PageSize = 4096;

        public long Size => bytes.Length;

        public void Reset() { }

        public void ErasePage(int offset) => Array.Fill(bytes, (byte)0xFF, offset, PageSize);

        public byte ReadByte(long offset) => bytes[offset];

        public ushort ReadWord(long offset) => BitConverter.ToUInt16(bytes, (int)offset);

        public uint ReadDoubleWord(long offset) => BitConverter.ToUInt32(bytes, (int)offset);

        public void WriteByte(long offset, byte value) { }

        public void WriteWord(long offset, ushort value) { }

        public void WriteDoubleWord(long offset, uint value)
        {
            if(!controller.MayWrite || offset % 4 != 0) return;
            BitConverter.GetBytes(ReadDoubleWord(offset) & value).CopyTo(bytes, offset);
        }

        private readonly Nvmc controller;
        private readonly byte[] bytes;
    }
}
