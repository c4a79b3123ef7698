#include "pipeline.hpp"

#include <array>

namespace sparkjit::gpu {
namespace {

/// A shader with its specialisation constants.
class ShaderStage {
 public:
  ShaderStage(VkDevice device, std::span<const std::uint32_t> code, std::span<const std::uint32_t> constants)
      : module_(device, vkCreateShaderModule,
                VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = code.size_bytes(),
                                         .pCode = code.data()},
                "load a shader") {
    for (std::uint32_t id = 0; id < constants.size(); ++id) entries_.push_back({id, id * 4, 4});
    constants_ = {static_cast<std::uint32_t>(entries_.size()), entries_.data(), constants.size_bytes(),
                  constants.data()};
  }

  VkPipelineShaderStageCreateInfo as(VkShaderStageFlagBits kind) const {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = module_,
            .pName = "main",
            .pSpecializationInfo = &constants_};
  }

 private:
  Owned<VkShaderModule, vkDestroyShaderModule> module_;
  std::vector<VkSpecializationMapEntry> entries_;
  VkSpecializationInfo constants_{};
};

/// As `blend_patch` in draw/patches-inl.hpp.
VkPipelineColorBlendAttachmentState state_of(Blending blending) {
  const VkBlendFactor source =
      blending == Blending::multiply ? VK_BLEND_FACTOR_DST_COLOR : VK_BLEND_FACTOR_ONE;
  const VkBlendFactor target = blending == Blending::screen ? VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR
                                                            : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
  const VkBlendOp operation = blending == Blending::minimum ? VK_BLEND_OP_MIN : VK_BLEND_OP_ADD;
  return {blending != Blending::replace,
          source,
          target,
          operation,
          source,
          target,
          operation,
          VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
              VK_COLOR_COMPONENT_A_BIT};
}

constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
constexpr VkPipelineRasterizationStateCreateInfo no_culling{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
constexpr VkPipelineDepthStencilStateCreateInfo no_depth_test{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
constexpr std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo dynamic_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = dynamic_states.size(),
    .pDynamicStates = dynamic_states.data()};

}  // namespace

Pipeline make_pipeline(VkDevice device, const PipelineRecipe& recipe) {
  const ShaderStage vertex(device, recipe.vertex_code, recipe.constants),
      fragment(device, recipe.fragment_code, recipe.constants);
  const std::array stages{vertex.as(VK_SHADER_STAGE_VERTEX_BIT), fragment.as(VK_SHADER_STAGE_FRAGMENT_BIT)};
  const VkPipelineColorBlendAttachmentState attachment = state_of(recipe.blending);
  const VkPipelineColorBlendStateCreateInfo blending{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &attachment};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = static_cast<std::uint32_t>(recipe.bindings.size()),
      .pVertexBindingDescriptions = recipe.bindings.data(),
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(recipe.attributes.size()),
      .pVertexAttributeDescriptions = recipe.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = recipe.topology};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = recipe.subpass.samples};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &one_viewport,
                                          .pRasterizationState = &no_culling,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &no_depth_test,
                                          .pColorBlendState = &blending,
                                          .pDynamicState = &dynamic_viewport,
                                          .layout = recipe.layout,
                                          .renderPass = recipe.subpass.pass,
                                          .subpass = recipe.subpass.index};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "compile a pipeline");
  return {device, pipeline};
}

Pipeline make_compute_pipeline(VkDevice device, VkPipelineLayout layout, std::span<const std::uint32_t> code,
                               std::span<const std::uint32_t> constants) {
  const ShaderStage shader(device, code, constants);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = shader.as(VK_SHADER_STAGE_COMPUTE_BIT),
                                         .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "compile a pipeline");
  return {device, pipeline};
}

PipelineLayout make_pipeline_layout(VkDevice device, std::span<const VkDescriptorSetLayout> sets,
                                    std::uint32_t push_bytes, VkShaderStageFlags push_stages) {
  const VkPushConstantRange push{push_stages, 0, push_bytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &push};
  return {device, vkCreatePipelineLayout, info, "make a pipeline layout"};
}

SetLayout::SetLayout(VkDevice device, VkShaderStageFlags stages, std::vector<VkDescriptorType> types)
    : types_(std::move(types)) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(types_.size());
  for (std::uint32_t index = 0; index < types_.size(); ++index) {
    bindings.push_back({index, types_[index], 1, stages});
  }
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                             .pBindings = bindings.data()};
  layout_ = {device, vkCreateDescriptorSetLayout, info, "make a descriptor set layout"};
}

DescriptorSet::DescriptorSet(VkDevice device, const SetLayout& layout,
                             const std::vector<Resource>& resources) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorType type : layout.types()) sizes.push_back({type, 1});
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  pool_ = {device, vkCreateDescriptorPool, pool, "make a descriptor pool"};
  VkDescriptorSetLayout set_layout = layout;
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &set_layout};
  check(vkAllocateDescriptorSets(device, &info, &set_), "make a descriptor set");
  for (std::uint32_t index = 0; index < resources.size(); ++index) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .dstBinding = index,
                                     .descriptorCount = 1,
                                     .descriptorType = layout.types()[index],
                                     .pImageInfo = &resources[index].image,
                                     .pBufferInfo = &resources[index].buffer,
                                     .pTexelBufferView = &resources[index].texels};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
}

BufferView make_buffer_view(VkDevice device, VkBuffer buffer, VkFormat format) {
  const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = buffer,
                                    .format = format,
                                    .range = VK_WHOLE_SIZE};
  return {device, vkCreateBufferView, info, "make a buffer view"};
}

}  // namespace sparkjit::gpu
