<?xml version="1.0" encoding="UTF-8"?>
<!-- The orders of a made-up shop that sells garden tools. -->
<orders>
  <order id="1" status="shipped">
    <name>Alder Row Nursery</name>
    <day>2024-03-01</day>
    <address>
      <city>Leeds</city>
      <country>GB</country>
    </address>
    <item sku="SP-10" quantity="3">Border spade</item>
    <item sku="TW-02" quantity="12">Jute twine</item>
    <amount>184.50</amount>
  </order>
  <order id="2" status="shipped">
    <name>Gärtnerei Seeblick</name>
    <day>2024-03-01</day>
    <address>
      <city>Zürich</city>
      <country>CH</country>
    </address>
    <item sku="SE-21" quantity="4">Bypass secateurs</item>
    <amount>96.00</amount>
  </order>
  <order id="3" status="shipped">
    <name>Horta da Ribeira</name>
    <day>2024-03-04</day>
    <address>
      <city>Porto</city>
      <country>PT</country>
    </address>
    <item sku="WC-05" quantity="2">Watering can</item>
    <item sku="TW-02" quantity="6">Jute twine</item>
    <amount>58.20</amount>
  </order>
  <order id="4" status="cancelled">
    <name>Fern &amp; Fallow</name>
    <day>2024-03-05</day>
    <address>
      <city>Perth</city>
      <country>AU</country>
    </address>
    <item sku="SP-10" quantity="1">Border spade</item>
    <amount>47.50</amount>
  </order>
  <order id="5" status="shipped">
    <name>Ogród Miejski</name>
    <day>2024-03-07</day>
    <address>
      <city>Gdańsk</city>
      <country>PL</country>
    </address>
    <item sku="SE-21" quantity="10">Bypass secateurs</item>
    <amount>240.00</amount>
  </order>
  <order id="6" status="packed">
    <name>Alder Row Nursery</name>
    <day>2024-03-11</day>
    <address>
      <city>Leeds</city>
      <country>GB</country>
    </address>
    <item sku="TW-02" quantity="20">Jute twine</item>
    <amount>70.00</amount>
  </order>
  <order id="7" status="open">
    <name>Nordlys Hage</name>
    <day>2024-03-12</day>
    <address>
      <city>Tromsø</city>
      <country>NO</country>
    </address>
    <item sku="SP-10" quantity="2">Border spade</item>
    <item sku="WC-05" quantity="2">Watering can</item>
    <amount>132.20</amount>
    <note><![CDATA[Deliver before 10:00 & ring first]]></note>
  </order>
</orders>
