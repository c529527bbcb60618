// Vulkan never says what a handle stands for. This remembers it, from the calls that made each.
import { describeValue, type Described } from '../native/describe-call.ts';
import { memoryAt } from '../native/ffi.ts';
import { OUTPUT_TYPES } from '../native/generated/members.ts';
import type * as vk from '../native/vulkan.ts';

/** One binding of a descriptor set. */
export type Descriptor = vk.VkWriteDescriptorSet;

export class Ledger {
  /** Debug names. Until it has one, an object goes by its type. */
  private readonly names = new Map<bigint, string>();
  private readonly infos = new Map<bigint, unknown>();
  private readonly sets = new Map<bigint, Map<number, Descriptor>>();
  private readonly placesOfBuffers = new Map<bigint, { memory: bigint; offset: number }>();
  /** Where each mapped memory's first byte would be. */
  private readonly addresses = new Map<bigint, bigint>();

  readonly nameOf = (handle: bigint | null | undefined): string =>
    handle ? (this.names.get(handle) ?? `0x${handle.toString(16)}`) : 'none';

  describe(value: unknown, type?: string): Described {
    return describeValue(value, type, (handle) => this.names.get(handle));
  }

  /** The description that an object was created from. */
  infoOf<Info>(handle: bigint | undefined): Info | undefined {
    return this.infos.get(handle ?? 0n) as Info | undefined;
  }

  imageOf(view: vk.VkImageView | undefined): vk.VkImage | undefined {
    return this.infoOf<vk.VkImageViewCreateInfo>(view)?.image;
  }

  /** In the order of their bindings. */
  descriptorsOf(set: bigint): Descriptor[] {
    return [...(this.sets.get(set) ?? [])].sort(([a], [b]) => a - b).map(([, each]) => each);
  }

  /** Part of a buffer, if the host can see it. It is valid only until the next call. */
  contentsOf(buffer: bigint, start: number, bytes: number): ArrayBuffer | undefined {
    const place = this.placesOfBuffers.get(buffer);
    const address = place && this.addresses.get(place.memory);
    const size = this.infoOf<vk.VkBufferCreateInfo>(buffer)?.size ?? 0;
    if (!place || !address || start + bytes > size) return undefined;
    return memoryAt(address + BigInt(place.offset + start), bytes);
  }

  /** For each call, once it has succeeded. */
  note({ name, args }: vk.Call, output: unknown): void {
    if (name === 'vkSetDebugUtilsObjectNameEXT') {
      const { objectHandle = 0n, pObjectName = '' } =
        args.pNameInfo as vk.VkDebugUtilsObjectNameInfoEXT;
      this.names.set(objectHandle, pObjectName);
    } else if (name === 'vkUpdateDescriptorSets') {
      for (const write of args.pDescriptorWrites as Descriptor[]) {
        const set = this.sets.get(write.dstSet ?? 0n) ?? new Map<number, Descriptor>();
        this.sets.set(write.dstSet ?? 0n, set.set(write.dstBinding ?? 0, write));
      }
    } else if (name === 'vkBindBufferMemory') {
      const place = { memory: args.memory as bigint, offset: args.memoryOffset as number };
      this.placesOfBuffers.set(args.buffer as bigint, place);
    } else if (name === 'vkMapMemory') {
      this.addresses.set(args.memory as bigint, (output as bigint) - BigInt(args.offset as number));
    } else if (name === 'vkFreeMemory') this.addresses.delete(args.memory as bigint);
    else this.noteMade(name, args, [output].flat());
  }

  private noteMade(command: string, args: vk.Call['args'], made: unknown[]): void {
    const type = command === 'glfwCreateWindowSurface' ? 'VkSurfaceKHR' : OUTPUT_TYPES[command];
    if (!type) return;
    made.forEach((handle, index) => {
      if (typeof handle !== 'bigint') return;
      // A driver may hand a freed handle out again, so whatever was known of it goes.
      this.sets.delete(handle);
      this.names.set(handle, made.length > 1 ? `${type} ${index}` : type);
      this.infos.set(
        handle,
        args.pCreateInfo ?? (args.pCreateInfos as unknown[] | undefined)?.[index],
      );
    });
  }
}
